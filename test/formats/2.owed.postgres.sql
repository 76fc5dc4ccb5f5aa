SELECT pg_catalog.set_config('search_path', '', false);
CREATE TABLE public.answers (
    conversation_id text NOT NULL,
    event_id text NOT NULL,
    answer text NOT NULL
);
CREATE TABLE public.audit (
    "position" bigint NOT NULL,
    at bigint NOT NULL,
    conversation_id text NOT NULL,
    entry text NOT NULL,
    hash text NOT NULL
);
CREATE TABLE public.bookmarks (
    name text NOT NULL,
    cursor bigint NOT NULL
);
CREATE TABLE public.conversations (
    id text NOT NULL,
    busy integer NOT NULL,
    updated_at bigint NOT NULL,
    state text NOT NULL,
    history text DEFAULT '[]'::text NOT NULL
);
CREATE TABLE public.edge_responses (
    conversation_id text NOT NULL,
    message_id text NOT NULL,
    response text NOT NULL
);
CREATE TABLE public.edge_sockets (
    agent_id text NOT NULL,
    socket_id text NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.edge_threads (
    conversation_id text NOT NULL,
    agent_id text NOT NULL,
    waiting integer NOT NULL,
    state text NOT NULL
);
CREATE TABLE public.erasures (
    conversation_id text NOT NULL
);
CREATE TABLE public.events (
    cursor bigint NOT NULL,
    conversation_id text NOT NULL,
    at bigint NOT NULL,
    type text NOT NULL,
    data text NOT NULL
);
CREATE SEQUENCE public.events_cursor_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.events_cursor_seq OWNED BY public.events.cursor;
CREATE TABLE public.inbox (
    id bigint NOT NULL,
    conversation_id text NOT NULL,
    sent_at timestamp with time zone DEFAULT now() NOT NULL,
    command text NOT NULL,
    result text
);
CREATE SEQUENCE public.inbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.inbox_id_seq OWNED BY public.inbox.id;
CREATE TABLE public.instances (
    id bigint NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE public.instances_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.instances_id_seq OWNED BY public.instances.id;
CREATE TABLE public.kysely_migration (
    name character varying(255) NOT NULL,
    "timestamp" character varying(255) NOT NULL
);
CREATE TABLE public.kysely_migration_lock (
    id character varying(255) NOT NULL,
    is_locked integer DEFAULT 0 NOT NULL
);
CREATE TABLE public.leases (
    conversation_id text NOT NULL,
    instance bigint NOT NULL,
    number bigint NOT NULL
);
CREATE SEQUENCE public.leases_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.leases_number_seq OWNED BY public.leases.number;
CREATE TABLE public.list_items (
    id text NOT NULL,
    conversation_id text NOT NULL,
    "position" integer NOT NULL,
    list text NOT NULL,
    item text NOT NULL,
    due_at bigint,
    recurrence text
);
CREATE TABLE public.state_parts (
    conversation_id text NOT NULL,
    number integer NOT NULL,
    data text NOT NULL
);
ALTER TABLE ONLY public.events ALTER COLUMN cursor SET DEFAULT nextval('public.events_cursor_seq'::regclass);
ALTER TABLE ONLY public.inbox ALTER COLUMN id SET DEFAULT nextval('public.inbox_id_seq'::regclass);
ALTER TABLE ONLY public.instances ALTER COLUMN id SET DEFAULT nextval('public.instances_id_seq'::regclass);
ALTER TABLE ONLY public.leases ALTER COLUMN number SET DEFAULT nextval('public.leases_number_seq'::regclass);
INSERT INTO public.answers VALUES ('edge:mac:asked', '"A63dUh6Csojoj2RZkPJiG1c0Mt4DWZoavLF6rD0OdKE"', '{"receipt":{"sequence":1,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"},"reflex":null,"turn_id":"t_1","cursor":2}');
INSERT INTO public.answers VALUES ('edge:mac:behind', '"HViEpOFW9-KlLjj37BU6p8Gb9xlep92uPc1z_js_QHc"', '{"receipt":{"sequence":1,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"},"reflex":null,"turn_id":"t_1","cursor":16}');
INSERT INTO public.answers VALUES ('edge:mac:asked', '"79Rz_fscWZOGkeBzdABkRyJOUekufO1ovHpN_l5wHoc"', '{"receipt":{"sequence":2,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"},"reflex":null,"turn_id":"t_2","cursor":28}');
INSERT INTO public.audit VALUES (1, 1801656000000, 'edge:mac:asked', '{"kind":"grant","turn_id":"t_1","speaker":"+15555550123","call_id":"c_1_1","skill_id":"reminders.add_item","arguments_hash":"d58f5e7c70d158aeb0461894f1cb50c9847853250f38f0cfbb985d53b6b0c246","policy":"allow"}', 'f78d33444bf8308bd15413bbd6844d364b57ed10392fdfcd23670b6272b6c69e');
INSERT INTO public.audit VALUES (2, 1801656000000, 'edge:mac:asked', '{"kind":"outcome","turn_id":"t_1","speaker":"+15555550123","call_id":"c_1_1","skill_id":"reminders.add_item","arguments_hash":"d58f5e7c70d158aeb0461894f1cb50c9847853250f38f0cfbb985d53b6b0c246","status":"success"}', '44e163a98f41446dd9733ec385d48ecb1592028dc006a07a14191f85cea90768');
INSERT INTO public.audit VALUES (3, 1801656000000, 'edge:mac:behind', '{"kind":"grant","turn_id":"t_1","speaker":"+15555550123","call_id":"c_1_1","skill_id":"reminders.add_item","arguments_hash":"2fc096d33dc00d808c2e5f81160c227b836776190ec934b8f457309c3a458fb4","policy":"allow"}', '3574145cdc0046d298e93d8e41570b61807a1f932feff5357ac00d384db605f0');
INSERT INTO public.audit VALUES (4, 1801656000000, 'edge:mac:behind', '{"kind":"outcome","turn_id":"t_1","speaker":"+15555550123","call_id":"c_1_1","skill_id":"reminders.add_item","arguments_hash":"2fc096d33dc00d808c2e5f81160c227b836776190ec934b8f457309c3a458fb4","status":"success"}', '084baf63e56878cb19a260b99fec4393fcdba5c94ebe50df0d0a27a49767d20f');
INSERT INTO public.audit VALUES (5, 1801656000000, 'valawai:dialogue', '{"kind":"grant","turn_id":"t_1","speaker":"guest","call_id":"c_1_1","skill_id":"reminders.add_item","arguments_hash":"493185fd78c4762e37da7c4fdcb520643fb700b50517880fdc80a00bfce2477d","policy":"allow"}', 'fb7c2d71b6dab395eee1331a8e4990cb0a0db2871582a7dd2490f9ced421c595');
INSERT INTO public.audit VALUES (6, 1801656000000, 'valawai:dialogue', '{"kind":"outcome","turn_id":"t_1","speaker":"guest","call_id":"c_1_1","skill_id":"reminders.add_item","arguments_hash":"493185fd78c4762e37da7c4fdcb520643fb700b50517880fdc80a00bfce2477d","status":"success"}', '3f1917ffb2f9983b7096039dd053bbdc85b9e11ca995045ec7d1411c64a5d9aa');
INSERT INTO public.bookmarks VALUES ('valawai.published', 0);
INSERT INTO public.bookmarks VALUES ('valawai.returned', 0);
INSERT INTO public.conversations VALUES ('edge:mac:new', 0, 1801656000000, '{"memory":{"bubblesSent":1,"reflections":[],"inDoubt":[],"reflexSaid":[]},"reflex":{"sequence":0,"marks":[],"tasks":[],"questions":[],"reactionsGiven":{}},"turn":null}', '[{"kind":"bubble","turnId":null,"id":"b_1","text":"In a thread with no row.","heard":true}]');
INSERT INTO public.conversations VALUES ('edge:mac:asked', 1, 1801656000000, '{"memory":{"bubblesSent":2,"reflections":[],"inDoubt":[],"reflexSaid":[],"group":false},"reflex":{"sequence":2,"marks":[],"tasks":[{"turnId":"t_2","speaker":"+15555550123","since":1801656000000,"pace":"timed","messages":[{"id":"79Rz_fscWZOGkeBzdABkRyJOUekufO1ovHpN_l5wHoc","sequence":2,"speaker":"+15555550123","speaker_name":"+15555550123","text":"clear my shopping list"}],"taken":1,"interruptions":[],"holds":{"pause":null,"interrupt":null},"work":[],"cancelledWorkUnits":0,"stopped":null,"awaitingApproval":true,"reacted":false,"fillerAt":null}],"questions":[{"speaker":"+15555550123","at":1801656000000,"last":true}],"reactionsGiven":{}},"turn":{"state":"awaiting_approval","plan":1,"recoveries":0,"takeovers":0,"parked":true,"workedMs":0,"calls":{"all":[{"wire":{"id":"call1ce5f","toolId":"reminders.clear_list","arguments":"{\"list\":\"shopping\"}","source":"0.0"},"skillId":"reminders.clear_list","write":true,"arguments":{"list":"shopping"},"id":"c_2_1","conversationId":"edge:mac:asked","plan":1,"state":"planned"}],"closed":0},"approval":{"callId":"c_2_1","skillId":"reminders.clear_list","arguments":{"list":"shopping"},"policy":"confirm","inDoubt":false,"action":"clear the shopping list","timeoutMs":900000,"id":"443200f0-a08f-4f57-ab97-74da06a3fb84","askedAt":1801656000000,"bubbleId":"b_2","state":"pending"},"outbox":{"pace":"timed","unsent":[],"ending":null,"last":null},"withdrawn":[],"usage":{"model_calls":0}}}', '[{"kind":"message","turnId":"t_1","name":"+15555550123","text":"put figs on my shopping list"},{"kind":"calls","turnId":"t_1","calls":[{"id":"c_1_1","wire":{"id":"call299b2","toolId":"reminders.add_item","arguments":"{\"item\":\"figs\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"figs\" to the shopping list.","details":{"item":"figs","list":"shopping"}}}]},{"kind":"bubble","turnId":"t_1","id":"b_1","text":"Added \"figs\" to the shopping list.","heard":true},{"kind":"message","turnId":"t_2","name":"+15555550123","text":"clear my shopping list"},{"kind":"bubble","turnId":"t_2","id":"b_2","text":"OK to clear the shopping list?","heard":true}]');
INSERT INTO public.conversations VALUES ('valawai:dialogue', 0, 1801656000000, '{"memory":{"bubblesSent":1,"reflections":[],"inDoubt":[],"reflexSaid":[]},"reflex":{"sequence":1,"marks":[],"tasks":[],"questions":[],"reactionsGiven":{}},"turn":null}', '[{"kind":"message","turnId":"t_1","name":"guest","text":"put tea on my shopping list"},{"kind":"calls","turnId":"t_1","calls":[{"id":"c_1_1","wire":{"id":"call2c3fc","toolId":"reminders.add_item","arguments":"{\"item\":\"tea\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"tea\" to the shopping list.","details":{"item":"tea","list":"shopping"}}}]},{"kind":"bubble","turnId":"t_1","id":"b_1","text":"Added \"tea\" to the shopping list.","heard":true}]');
INSERT INTO public.conversations VALUES ('edge:mac:behind', 0, 1801656000000, '{"memory":{"bubblesSent":3,"reflections":[],"inDoubt":[],"reflexSaid":[],"group":false},"reflex":{"sequence":1,"marks":[],"tasks":[],"questions":[],"reactionsGiven":{}},"turn":null}', '[{"kind":"bubble","turnId":null,"id":"b_1","text":"Sent, and never acked.","heard":true},{"kind":"message","turnId":"t_1","name":"+15555550123","text":"put jam on my shopping list"},{"kind":"calls","turnId":"t_1","calls":[{"id":"c_1_1","wire":{"id":"call1a521","toolId":"reminders.add_item","arguments":"{\"item\":\"jam\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"jam\" to the shopping list.","details":{"item":"jam","list":"shopping"}}}]},{"kind":"bubble","turnId":"t_1","id":"b_2","text":"Added \"jam\" to the shopping list.","heard":true},{"kind":"bubble","turnId":null,"id":"b_3","text":"Logged, and not yet found.","heard":true}]');
INSERT INTO public.edge_responses VALUES ('edge:mac:asked', 'A63dUh6Csojoj2RZkPJiG1c0Mt4DWZoavLF6rD0OdKE', '{"should_respond":true,"reply_text":"Added \"figs\" to the shopping list."}');
INSERT INTO public.edge_responses VALUES ('edge:mac:behind', 'HViEpOFW9-KlLjj37BU6p8Gb9xlep92uPc1z_js_QHc', '{"should_respond":false}');
INSERT INTO public.edge_responses VALUES ('edge:mac:asked', '79Rz_fscWZOGkeBzdABkRyJOUekufO1ovHpN_l5wHoc', '{"should_respond":false}');
INSERT INTO public.edge_threads VALUES ('edge:mac:behind', 'mac', 1, '{"cursor":26,"lastBubbleId":"b_2","waiting":[{"bubbleId":"b_2","turnId":"t_1","cursor":24,"kind":"reply","bubbleType":"normal","at":1801656000000,"text":"Added \"jam\" to the shopping list.","key":"24.0"}],"unacked":[{"bubbleId":"b_1","turnId":null,"cursor":14,"kind":"notice","bubbleType":"normal","at":1801656000000,"text":"Sent, and never acked.","key":"14.0"}],"claims":[],"speakers":[{"turnId":"t_1","speaker":"+15555550123"}],"turn":null,"answer":{"turnId":"t_1","opener":false},"responses":1,"lastSpeaker":"+15555550123"}');
INSERT INTO public.edge_threads VALUES ('edge:mac:asked', 'mac', 0, '{"cursor":37,"lastBubbleId":"b_2","waiting":[],"unacked":[{"bubbleId":"b_2","turnId":"t_2","cursor":33,"kind":"notice","bubbleType":"normal","at":1801656000000,"text":"OK to clear the shopping list?","key":"33.0","approvalId":"443200f0-a08f-4f57-ab97-74da06a3fb84"}],"claims":[],"speakers":[{"turnId":"t_1","speaker":"+15555550123"},{"turnId":"t_2","speaker":"+15555550123"}],"turn":{"id":"t_2","state":"awaiting_approval"},"answer":null,"responses":2,"lastSpeaker":"+15555550123"}');
INSERT INTO public.events VALUES (1, 'edge:mac:asked', 1801656000000, 'input', '{"type":"limits","limits":{"queueDepth":32,"fillerAfterMs":600000,"reactions":"off","pauseTimeoutMs":600000,"falseInterruptMs":2000}}');
INSERT INTO public.events VALUES (2, 'edge:mac:asked', 1801656000000, 'input', '{"type":"message","id":"A63dUh6Csojoj2RZkPJiG1c0Mt4DWZoavLF6rD0OdKE","speaker":"+15555550123","text":"put figs on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"together","needsMention":false}');
INSERT INTO public.events VALUES (3, 'edge:mac:asked', 1801656000000, 'message', '{"id":"A63dUh6Csojoj2RZkPJiG1c0Mt4DWZoavLF6rD0OdKE","speaker":"+15555550123","text":"put figs on my shopping list"}');
INSERT INTO public.events VALUES (4, 'edge:mac:asked', 1801656000000, 'receipt', '{"receipt":{"sequence":1,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (5, 'edge:mac:asked', 1801656000000, 'turn', '{"turn_id":"t_1","message_ids":["A63dUh6Csojoj2RZkPJiG1c0Mt4DWZoavLF6rD0OdKE"],"state":"working"}');
INSERT INTO public.events VALUES (6, 'edge:mac:asked', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (7, 'edge:mac:asked', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_1_1"}}');
INSERT INTO public.events VALUES (8, 'edge:mac:asked', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (9, 'edge:mac:asked', 1801656000000, 'skill', '{"turn_id":"t_1","call_id":"c_1_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"figs\" to the shopping list.","details":{"item":"figs","list":"shopping"}}');
INSERT INTO public.events VALUES (10, 'edge:mac:asked', 1801656000000, 'bubble', '{"bubble_id":"b_1","turn_id":"t_1","text":"Added \"figs\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (11, 'edge:mac:asked', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (12, 'edge:mac:asked', 1801656000000, 'turn', '{"turn_id":"t_1","message_ids":["A63dUh6Csojoj2RZkPJiG1c0Mt4DWZoavLF6rD0OdKE"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (13, 'edge:mac:asked', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (14, 'edge:mac:behind', 1801656000000, 'bubble', '{"bubble_id":"b_1","turn_id":null,"text":"Sent, and never acked.","kind":"notice"}');
INSERT INTO public.events VALUES (15, 'edge:mac:behind', 1801656000000, 'input', '{"type":"limits","limits":{"queueDepth":32,"fillerAfterMs":600000,"reactions":"off","pauseTimeoutMs":600000,"falseInterruptMs":2000}}');
INSERT INTO public.events VALUES (16, 'edge:mac:behind', 1801656000000, 'input', '{"type":"message","id":"HViEpOFW9-KlLjj37BU6p8Gb9xlep92uPc1z_js_QHc","speaker":"+15555550123","text":"put jam on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"timed","needsMention":false}');
INSERT INTO public.events VALUES (17, 'edge:mac:behind', 1801656000000, 'message', '{"id":"HViEpOFW9-KlLjj37BU6p8Gb9xlep92uPc1z_js_QHc","speaker":"+15555550123","text":"put jam on my shopping list"}');
INSERT INTO public.events VALUES (18, 'edge:mac:behind', 1801656000000, 'receipt', '{"receipt":{"sequence":1,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (19, 'edge:mac:behind', 1801656000000, 'turn', '{"turn_id":"t_1","message_ids":["HViEpOFW9-KlLjj37BU6p8Gb9xlep92uPc1z_js_QHc"],"state":"working"}');
INSERT INTO public.events VALUES (20, 'edge:mac:behind', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (21, 'edge:mac:behind', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_1_1"}}');
INSERT INTO public.events VALUES (22, 'edge:mac:behind', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (23, 'edge:mac:behind', 1801656000000, 'skill', '{"turn_id":"t_1","call_id":"c_1_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"jam\" to the shopping list.","details":{"item":"jam","list":"shopping"}}');
INSERT INTO public.events VALUES (24, 'edge:mac:behind', 1801656000000, 'bubble', '{"bubble_id":"b_2","turn_id":"t_1","text":"Added \"jam\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (25, 'edge:mac:behind', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (26, 'edge:mac:behind', 1801656000000, 'turn', '{"turn_id":"t_1","message_ids":["HViEpOFW9-KlLjj37BU6p8Gb9xlep92uPc1z_js_QHc"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (27, 'edge:mac:behind', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (28, 'edge:mac:asked', 1801656000000, 'input', '{"type":"message","id":"79Rz_fscWZOGkeBzdABkRyJOUekufO1ovHpN_l5wHoc","speaker":"+15555550123","text":"clear my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"timed","needsMention":false}');
INSERT INTO public.events VALUES (29, 'edge:mac:asked', 1801656000000, 'message', '{"id":"79Rz_fscWZOGkeBzdABkRyJOUekufO1ovHpN_l5wHoc","speaker":"+15555550123","text":"clear my shopping list"}');
INSERT INTO public.events VALUES (30, 'edge:mac:asked', 1801656000000, 'receipt', '{"receipt":{"sequence":2,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (31, 'edge:mac:asked', 1801656000000, 'turn', '{"turn_id":"t_2","message_ids":["79Rz_fscWZOGkeBzdABkRyJOUekufO1ovHpN_l5wHoc"],"state":"working"}');
INSERT INTO public.events VALUES (32, 'edge:mac:asked', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (33, 'edge:mac:asked', 1801656000000, 'bubble', '{"bubble_id":"b_2","turn_id":"t_2","text":"OK to clear the shopping list?","kind":"notice"}');
INSERT INTO public.events VALUES (34, 'edge:mac:asked', 1801656000000, 'input', '{"type":"bubble_sent","question":true}');
INSERT INTO public.events VALUES (35, 'edge:mac:asked', 1801656000000, 'approval', '{"approval_id":"443200f0-a08f-4f57-ab97-74da06a3fb84","turn_id":"t_2","speaker":"+15555550123","skill_id":"reminders.clear_list","arguments":{"list":"shopping"},"policy":"confirm","expires_at":"2027-02-03T12:15:00.000Z","state":"pending"}');
INSERT INTO public.events VALUES (36, 'edge:mac:asked', 1801656000000, 'input', '{"type":"approval","pending":true}');
INSERT INTO public.events VALUES (37, 'edge:mac:asked', 1801656000000, 'turn', '{"turn_id":"t_2","message_ids":["79Rz_fscWZOGkeBzdABkRyJOUekufO1ovHpN_l5wHoc"],"state":"awaiting_approval"}');
INSERT INTO public.events VALUES (38, 'valawai:dialogue', 1801656000000, 'input', '{"type":"limits","limits":{"queueDepth":32,"fillerAfterMs":600000,"reactions":"off","pauseTimeoutMs":600000,"falseInterruptMs":2000}}');
INSERT INTO public.events VALUES (39, 'valawai:dialogue', 1801656000000, 'input', '{"type":"message","id":"01c2d4f9-66f6-402f-8517-f857fba375ce","speaker":"guest","text":"put tea on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false}}');
INSERT INTO public.events VALUES (40, 'valawai:dialogue', 1801656000000, 'message', '{"id":"01c2d4f9-66f6-402f-8517-f857fba375ce","speaker":"guest","text":"put tea on my shopping list"}');
INSERT INTO public.events VALUES (41, 'valawai:dialogue', 1801656000000, 'receipt', '{"receipt":{"sequence":1,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (42, 'valawai:dialogue', 1801656000000, 'turn', '{"turn_id":"t_1","message_ids":["01c2d4f9-66f6-402f-8517-f857fba375ce"],"state":"working"}');
INSERT INTO public.events VALUES (43, 'valawai:dialogue', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (44, 'valawai:dialogue', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_1_1"}}');
INSERT INTO public.events VALUES (45, 'valawai:dialogue', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (46, 'valawai:dialogue', 1801656000000, 'skill', '{"turn_id":"t_1","call_id":"c_1_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"tea\" to the shopping list.","details":{"item":"tea","list":"shopping"}}');
INSERT INTO public.events VALUES (47, 'valawai:dialogue', 1801656000000, 'bubble', '{"bubble_id":"b_1","turn_id":"t_1","text":"Added \"tea\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (48, 'valawai:dialogue', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (49, 'valawai:dialogue', 1801656000000, 'turn', '{"turn_id":"t_1","message_ids":["01c2d4f9-66f6-402f-8517-f857fba375ce"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (50, 'valawai:dialogue', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (51, 'edge:mac:behind', 1801656000000, 'bubble', '{"bubble_id":"b_3","turn_id":null,"text":"Logged, and not yet found.","kind":"notice"}');
INSERT INTO public.events VALUES (52, 'edge:mac:new', 1801656000000, 'bubble', '{"bubble_id":"b_1","turn_id":null,"text":"In a thread with no row.","kind":"notice"}');
INSERT INTO public.kysely_migration VALUES ('001-conversations', '2026-12-25T23:04:56.124Z');
INSERT INTO public.kysely_migration VALUES ('002-list-items', '2026-12-25T23:04:56.134Z');
INSERT INTO public.kysely_migration VALUES ('003-edge-agents', '2026-12-25T23:04:56.150Z');
INSERT INTO public.kysely_migration VALUES ('004-bookmarks', '2026-12-25T23:04:56.157Z');
INSERT INTO public.kysely_migration VALUES ('005-cluster', '2026-12-25T23:04:56.181Z');
INSERT INTO public.kysely_migration VALUES ('006-slices', '2026-12-25T23:04:56.200Z');
INSERT INTO public.kysely_migration_lock VALUES ('migration_lock', 0);
INSERT INTO public.list_items VALUES ('dbbed1e9-2865-4d29-bba0-2ff899591845', 'edge:mac:asked', 1, '"shopping"', '"figs"', NULL, NULL);
INSERT INTO public.list_items VALUES ('b96c790d-ca0f-45e7-826f-bbac996590d5', 'edge:mac:behind', 1, '"shopping"', '"jam"', NULL, NULL);
INSERT INTO public.list_items VALUES ('5d4f4b86-97c1-4c93-8865-b2f54023f2f4', 'valawai:dialogue', 1, '"shopping"', '"tea"', NULL, NULL);
SELECT pg_catalog.setval('public.events_cursor_seq', 52, true);
SELECT pg_catalog.setval('public.inbox_id_seq', 1, false);
SELECT pg_catalog.setval('public.instances_id_seq', 1, true);
SELECT pg_catalog.setval('public.leases_number_seq', 4, true);
ALTER TABLE ONLY public.answers
    ADD CONSTRAINT answers_key PRIMARY KEY (conversation_id, event_id);
ALTER TABLE ONLY public.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY public.bookmarks
    ADD CONSTRAINT bookmarks_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.conversations
    ADD CONSTRAINT conversations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.edge_responses
    ADD CONSTRAINT edge_responses_key PRIMARY KEY (conversation_id, message_id);
ALTER TABLE ONLY public.edge_sockets
    ADD CONSTRAINT edge_sockets_pkey PRIMARY KEY (agent_id);
ALTER TABLE ONLY public.edge_threads
    ADD CONSTRAINT edge_threads_pkey PRIMARY KEY (conversation_id);
ALTER TABLE ONLY public.erasures
    ADD CONSTRAINT erasures_pkey PRIMARY KEY (conversation_id);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (cursor);
ALTER TABLE ONLY public.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.instances
    ADD CONSTRAINT instances_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.kysely_migration_lock
    ADD CONSTRAINT kysely_migration_lock_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.kysely_migration
    ADD CONSTRAINT kysely_migration_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (conversation_id);
ALTER TABLE ONLY public.list_items
    ADD CONSTRAINT list_items_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.state_parts
    ADD CONSTRAINT state_parts_key PRIMARY KEY (conversation_id, number);
CREATE INDEX audit_conversation ON public.audit USING btree (conversation_id, "position");
CREATE INDEX conversations_busy ON public.conversations USING btree (busy, id);
CREATE INDEX edge_threads_waiting ON public.edge_threads USING btree (agent_id, waiting, conversation_id);
CREATE INDEX events_approvals ON public.events USING btree (conversation_id, type) WHERE (type = 'approval'::text);
CREATE INDEX events_log ON public.events USING btree (conversation_id, cursor);
CREATE INDEX inbox_conversation ON public.inbox USING btree (conversation_id, id);
CREATE INDEX leases_instance ON public.leases USING btree (instance);
CREATE INDEX list_items_due ON public.list_items USING btree (due_at, id);
CREATE INDEX list_items_next ON public.list_items USING btree (conversation_id, due_at, "position");
CREATE INDEX list_items_order ON public.list_items USING btree (conversation_id, "position");
ALTER TABLE ONLY public.answers
    ADD CONSTRAINT answers_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.edge_responses
    ADD CONSTRAINT edge_responses_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.edge_threads
    ADD CONSTRAINT edge_threads_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.erasures
    ADD CONSTRAINT erasures_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_instance_fkey FOREIGN KEY (instance) REFERENCES public.instances(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.list_items
    ADD CONSTRAINT list_items_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.state_parts
    ADD CONSTRAINT state_parts_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
