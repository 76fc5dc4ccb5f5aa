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
ALTER TABLE ONLY public.events ALTER COLUMN cursor SET DEFAULT nextval('public.events_cursor_seq'::regclass);
ALTER TABLE ONLY public.inbox ALTER COLUMN id SET DEFAULT nextval('public.inbox_id_seq'::regclass);
ALTER TABLE ONLY public.instances ALTER COLUMN id SET DEFAULT nextval('public.instances_id_seq'::regclass);
ALTER TABLE ONLY public.leases ALTER COLUMN number SET DEFAULT nextval('public.leases_number_seq'::regclass);
INSERT INTO public.answers VALUES ('kept', '"first"', '{"receipt":{"sequence":1,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"},"reflex":{"bubble_id":"b_1","text":"one sec"},"cursor":2,"turn_id":"t_1"}');
INSERT INTO public.answers VALUES ('edge:default:thread', '"k4Y2ieben00bOlAuGwBpIoEjf9usI2U68DMkf2vNbj8"', '{"receipt":{"sequence":1,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"},"reflex":null,"cursor":29,"turn_id":"t_1"}');
INSERT INTO public.audit VALUES (1, 1801656000000, 'kept', '{"kind":"grant","turn_id":"t_1","speaker":"Ana","call_id":"c_1_1","skill_id":"reminders.add_item","arguments_hash":"d58f5e7c70d158aeb0461894f1cb50c9847853250f38f0cfbb985d53b6b0c246","policy":"allow"}', '13e657f5cf6ceccac0538a041f175994fad6d9a06c2079a47404ed42b59d5dbd');
INSERT INTO public.audit VALUES (2, 1801656000000, 'kept', '{"kind":"outcome","turn_id":"t_1","speaker":"Ana","call_id":"c_1_1","skill_id":"reminders.add_item","arguments_hash":"d58f5e7c70d158aeb0461894f1cb50c9847853250f38f0cfbb985d53b6b0c246","status":"success"}', '34310ad4ad3cb0552dc01b5e06b7b296ee743988b5b0a1d27f658d26860d00d5');
INSERT INTO public.audit VALUES (3, 1801656000000, 'kept', '{"kind":"grant","turn_id":"t_2","speaker":"Ana","call_id":"c_2_1","skill_id":"reminders.add_item","arguments_hash":"2e3ea85f22ef693e90999607c23aa56b94121ea697a2c5bb059e4a488f0fe508","policy":"allow"}', 'f1b4e2bc0bf70a4c384050a2554f51fac88534f5fc212278370ab5584a352a93');
INSERT INTO public.audit VALUES (4, 1801656000000, 'kept', '{"kind":"outcome","turn_id":"t_2","speaker":"Ana","call_id":"c_2_1","skill_id":"reminders.add_item","arguments_hash":"2e3ea85f22ef693e90999607c23aa56b94121ea697a2c5bb059e4a488f0fe508","status":"success"}', '1964ca45639fb04b8d879491c1f131f42ea9a8ce73bfe932349b16835eab2d0b');
INSERT INTO public.audit VALUES (5, 1801656000000, 'edge:default:thread', '{"kind":"grant","turn_id":"t_1","speaker":"guest","call_id":"c_1_1","skill_id":"reminders.add_item","arguments_hash":"2fc096d33dc00d808c2e5f81160c227b836776190ec934b8f457309c3a458fb4","policy":"allow"}', 'aa62cbf479aef6b065a64c7b0901d0c2259f6623e6e7eb17d5b7e739e1340528');
INSERT INTO public.audit VALUES (6, 1801656000000, 'edge:default:thread', '{"kind":"outcome","turn_id":"t_1","speaker":"guest","call_id":"c_1_1","skill_id":"reminders.add_item","arguments_hash":"2fc096d33dc00d808c2e5f81160c227b836776190ec934b8f457309c3a458fb4","status":"success"}', '1083d2cadba090c3a508b1fbf63791d47abc64e7c8a10fa6657797eb6dfc2317');
INSERT INTO public.conversations VALUES ('edge:default:thread', 0, 1801656000000, '{"memory":{"bubblesSent":1,"reflections":[],"inDoubt":[],"reflexSaid":[]},"reflex":{"sequence":1,"marks":[],"tasks":[],"questions":[],"reactionsGiven":{}},"turn":null}', '[{"kind":"message","turnId":"t_1","name":"guest","text":"put jam on my shopping list"},{"kind":"calls","turnId":"t_1","calls":[{"id":"c_1_1","wire":{"id":"call200a1","toolId":"reminders.add_item","arguments":"{\"item\":\"jam\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"jam\" to the shopping list.","details":{"item":"jam","list":"shopping"}}}]},{"kind":"bubble","turnId":"t_1","id":"b_1","text":"Added \"jam\" to the shopping list.","heard":true}]');
INSERT INTO public.conversations VALUES ('kept', 1, 1801656000000, '{"memory":{"bubblesSent":6,"reflections":[],"inDoubt":[],"reflexSaid":[{"turnId":"t_3","text":"just a sec"}],"timezone":"Europe/Oslo"},"reflex":{"sequence":3,"marks":[],"tasks":[{"turnId":"t_3","speaker":"Ana","since":1801656000000,"pace":"none","messages":[{"id":"b0039186-a27e-46cb-92ab-4d81e56930fc","sequence":3,"speaker":"Ana","speaker_name":"Ana","text":"clear my shopping list"}],"taken":1,"interruptions":[],"holds":{"pause":null,"interrupt":null},"work":[],"cancelledWorkUnits":0,"stopped":null,"awaitingApproval":true,"reacted":true,"fillerAt":null}],"questions":[{"speaker":"Ana","at":1801656000000,"last":true}],"reactionsGiven":{"request":3}},"turn":{"state":"awaiting_approval","plan":1,"recoveries":0,"workedMs":0,"calls":{"all":[{"wire":{"id":"calle89e0","toolId":"reminders.clear_list","arguments":"{\"list\":\"shopping\"}","source":"0.0"},"skillId":"reminders.clear_list","write":true,"arguments":{"list":"shopping"},"id":"c_3_1","conversationId":"kept","plan":1,"state":"planned"}],"closed":0},"approval":{"callId":"c_3_1","skillId":"reminders.clear_list","arguments":{"list":"shopping"},"policy":"confirm","inDoubt":false,"action":"clear the shopping list","timeoutMs":900000,"id":"dbe01f21-2090-4d3e-aa6c-1c5b729ad427","askedAt":1801656000000,"bubbleId":"b_6","state":"pending"},"outbox":{"pace":"none","unsent":[],"ending":null,"last":null},"withdrawn":[]}}', '[{"kind":"message","turnId":"t_1","name":"Ana","text":"put figs on my shopping list"},{"kind":"calls","turnId":"t_1","calls":[{"id":"c_1_1","wire":{"id":"call78556","toolId":"reminders.add_item","arguments":"{\"item\":\"figs\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"figs\" to the shopping list.","details":{"item":"figs","list":"shopping"}}}]},{"kind":"bubble","turnId":"t_1","id":"b_2","text":"Added \"figs\" to the shopping list.","heard":true},{"kind":"message","turnId":"t_2","name":"Ana","text":"remind me to water the ferns every Sunday at 9am"},{"kind":"calls","turnId":"t_2","calls":[{"id":"c_2_1","wire":{"id":"callc3537","toolId":"reminders.add_item","arguments":"{\"item\":\"water the ferns\",\"when\":\"every Sunday at 9am\"}","source":"0.0"},"result":{"status":"success","summary":"Reminder set: \"water the ferns\" on Sunday 7 February at 09:00, then every Sunday.","details":{"item":"water the ferns","list":"reminders","due_at":"2027-02-07T08:00:00.000Z","timezone":"Europe/Oslo","recurrence":{"every":1,"unit":"week","weekdays":[7],"start":"2027-02-07T09:00:00","zone":"Europe/Oslo"}}}}]},{"kind":"bubble","turnId":"t_2","id":"b_4","text":"Reminder set: \"water the ferns\" on Sunday 7 February at 09:00, then every Sunday.","heard":true},{"kind":"message","turnId":"t_3","name":"Ana","text":"clear my shopping list"},{"kind":"bubble","turnId":"t_3","id":"b_6","text":"OK to clear the shopping list?","heard":true}]');
INSERT INTO public.edge_responses VALUES ('edge:default:thread', 'k4Y2ieben00bOlAuGwBpIoEjf9usI2U68DMkf2vNbj8', '{"should_respond":true,"reply_text":"Added \"jam\" to the shopping list."}');
INSERT INTO public.edge_threads VALUES ('edge:default:thread', 'default', 0, '{"cursor":39,"lastBubbleId":"b_1","waiting":[],"unacked":[],"claims":[],"speakers":[{"turnId":"t_1","speaker":"guest"}],"turn":null,"answer":{"turnId":"t_1","opener":false},"responses":1,"lastSpeaker":"guest"}');
INSERT INTO public.events VALUES (1, 'kept', 1801656000000, 'input', '{"type":"limits","limits":{"queueDepth":32,"fillerAfterMs":600000,"reactions":"all","pauseTimeoutMs":600000,"falseInterruptMs":2000}}');
INSERT INTO public.events VALUES (2, 'kept', 1801656000000, 'input', '{"type":"message","id":"first","speaker":"Ana","text":"put figs on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (3, 'kept', 1801656000000, 'message', '{"id":"first","speaker":"Ana","text":"put figs on my shopping list"}');
INSERT INTO public.events VALUES (4, 'kept', 1801656000000, 'receipt', '{"receipt":{"sequence":1,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (5, 'kept', 1801656000000, 'bubble', '{"bubble_id":"b_1","turn_id":"t_1","text":"one sec","kind":"reflex"}');
INSERT INTO public.events VALUES (6, 'kept', 1801656000000, 'turn', '{"turn_id":"t_1","message_ids":["first"],"state":"working"}');
INSERT INTO public.events VALUES (7, 'kept', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (8, 'kept', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_1_1"}}');
INSERT INTO public.events VALUES (9, 'kept', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (10, 'kept', 1801656000000, 'skill', '{"turn_id":"t_1","call_id":"c_1_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"figs\" to the shopping list.","details":{"item":"figs","list":"shopping"}}');
INSERT INTO public.events VALUES (11, 'kept', 1801656000000, 'bubble', '{"bubble_id":"b_2","turn_id":"t_1","text":"Added \"figs\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (12, 'kept', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (13, 'kept', 1801656000000, 'turn', '{"turn_id":"t_1","message_ids":["first"],"state":"completed"}');
INSERT INTO public.events VALUES (14, 'kept', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (15, 'kept', 1801656000000, 'input', '{"type":"message","id":"08a46b18-3150-4d92-88c9-1e402ce388cc","speaker":"Ana","text":"remind me to water the ferns every Sunday at 9am","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (16, 'kept', 1801656000000, 'message', '{"id":"08a46b18-3150-4d92-88c9-1e402ce388cc","speaker":"Ana","text":"remind me to water the ferns every Sunday at 9am"}');
INSERT INTO public.events VALUES (17, 'kept', 1801656000000, 'receipt', '{"receipt":{"sequence":2,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (18, 'kept', 1801656000000, 'bubble', '{"bubble_id":"b_3","turn_id":"t_2","text":"one moment","kind":"reflex"}');
INSERT INTO public.events VALUES (19, 'kept', 1801656000000, 'turn', '{"turn_id":"t_2","message_ids":["08a46b18-3150-4d92-88c9-1e402ce388cc"],"state":"working"}');
INSERT INTO public.events VALUES (20, 'kept', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (21, 'kept', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_2_1"}}');
INSERT INTO public.events VALUES (22, 'kept', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (23, 'kept', 1801656000000, 'skill', '{"turn_id":"t_2","call_id":"c_2_1","skill_id":"reminders.add_item","status":"success","summary":"Reminder set: \"water the ferns\" on Sunday 7 February at 09:00, then every Sunday.","details":{"item":"water the ferns","list":"reminders","due_at":"2027-02-07T08:00:00.000Z","timezone":"Europe/Oslo","recurrence":{"every":1,"unit":"week","weekdays":[7],"start":"2027-02-07T09:00:00","zone":"Europe/Oslo"}}}');
INSERT INTO public.events VALUES (24, 'kept', 1801656000000, 'bubble', '{"bubble_id":"b_4","turn_id":"t_2","text":"Reminder set: \"water the ferns\" on Sunday 7 February at 09:00, then every Sunday.","kind":"reply"}');
INSERT INTO public.events VALUES (25, 'kept', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (26, 'kept', 1801656000000, 'turn', '{"turn_id":"t_2","message_ids":["08a46b18-3150-4d92-88c9-1e402ce388cc"],"state":"completed"}');
INSERT INTO public.events VALUES (27, 'kept', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (28, 'edge:default:thread', 1801656000000, 'input', '{"type":"limits","limits":{"queueDepth":32,"fillerAfterMs":600000,"reactions":"all","pauseTimeoutMs":600000,"falseInterruptMs":2000}}');
INSERT INTO public.events VALUES (29, 'edge:default:thread', 1801656000000, 'input', '{"type":"message","id":"k4Y2ieben00bOlAuGwBpIoEjf9usI2U68DMkf2vNbj8","speaker":"guest","text":"put jam on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"together"}');
INSERT INTO public.events VALUES (30, 'edge:default:thread', 1801656000000, 'message', '{"id":"k4Y2ieben00bOlAuGwBpIoEjf9usI2U68DMkf2vNbj8","speaker":"guest","text":"put jam on my shopping list"}');
INSERT INTO public.events VALUES (31, 'edge:default:thread', 1801656000000, 'receipt', '{"receipt":{"sequence":1,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (32, 'edge:default:thread', 1801656000000, 'turn', '{"turn_id":"t_1","message_ids":["k4Y2ieben00bOlAuGwBpIoEjf9usI2U68DMkf2vNbj8"],"state":"working"}');
INSERT INTO public.events VALUES (33, 'edge:default:thread', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (34, 'edge:default:thread', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_1_1"}}');
INSERT INTO public.events VALUES (35, 'edge:default:thread', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (36, 'edge:default:thread', 1801656000000, 'skill', '{"turn_id":"t_1","call_id":"c_1_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"jam\" to the shopping list.","details":{"item":"jam","list":"shopping"}}');
INSERT INTO public.events VALUES (37, 'edge:default:thread', 1801656000000, 'bubble', '{"bubble_id":"b_1","turn_id":"t_1","text":"Added \"jam\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (38, 'edge:default:thread', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (39, 'edge:default:thread', 1801656000000, 'turn', '{"turn_id":"t_1","message_ids":["k4Y2ieben00bOlAuGwBpIoEjf9usI2U68DMkf2vNbj8"],"state":"completed"}');
INSERT INTO public.events VALUES (40, 'edge:default:thread', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (41, 'kept', 1801656000000, 'input', '{"type":"message","id":"b0039186-a27e-46cb-92ab-4d81e56930fc","speaker":"Ana","text":"clear my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (42, 'kept', 1801656000000, 'message', '{"id":"b0039186-a27e-46cb-92ab-4d81e56930fc","speaker":"Ana","text":"clear my shopping list"}');
INSERT INTO public.events VALUES (43, 'kept', 1801656000000, 'receipt', '{"receipt":{"sequence":3,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (44, 'kept', 1801656000000, 'bubble', '{"bubble_id":"b_5","turn_id":"t_3","text":"just a sec","kind":"reflex"}');
INSERT INTO public.events VALUES (45, 'kept', 1801656000000, 'turn', '{"turn_id":"t_3","message_ids":["b0039186-a27e-46cb-92ab-4d81e56930fc"],"state":"working"}');
INSERT INTO public.events VALUES (46, 'kept', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (47, 'kept', 1801656000000, 'bubble', '{"bubble_id":"b_6","turn_id":"t_3","text":"OK to clear the shopping list?","kind":"notice"}');
INSERT INTO public.events VALUES (48, 'kept', 1801656000000, 'input', '{"type":"bubble_sent","question":true}');
INSERT INTO public.events VALUES (49, 'kept', 1801656000000, 'approval', '{"approval_id":"dbe01f21-2090-4d3e-aa6c-1c5b729ad427","turn_id":"t_3","speaker":"Ana","skill_id":"reminders.clear_list","arguments":{"list":"shopping"},"policy":"confirm","expires_at":"2027-02-03T12:15:00.000Z","state":"pending"}');
INSERT INTO public.events VALUES (50, 'kept', 1801656000000, 'input', '{"type":"approval","pending":true}');
INSERT INTO public.events VALUES (51, 'kept', 1801656000000, 'turn', '{"turn_id":"t_3","message_ids":["b0039186-a27e-46cb-92ab-4d81e56930fc"],"state":"awaiting_approval"}');
INSERT INTO public.kysely_migration VALUES ('001-conversations', '2026-12-25T18:56:30.489Z');
INSERT INTO public.kysely_migration VALUES ('002-list-items', '2026-12-25T18:56:30.528Z');
INSERT INTO public.kysely_migration VALUES ('003-edge-agents', '2026-12-25T18:56:30.574Z');
INSERT INTO public.kysely_migration VALUES ('004-bookmarks', '2026-12-25T18:56:30.593Z');
INSERT INTO public.kysely_migration VALUES ('005-cluster', '2026-12-25T18:56:30.638Z');
INSERT INTO public.kysely_migration_lock VALUES ('migration_lock', 0);
INSERT INTO public.list_items VALUES ('2ab64e38-5774-4a24-a7b8-d6dfb72b92a9', 'kept', 1, '"shopping"', '"figs"', NULL, NULL);
INSERT INTO public.list_items VALUES ('648039d4-da0f-4539-af55-7278a6412551', 'kept', 2, '"reminders"', '"water the ferns"', 1801987200000, '{"every":1,"unit":"week","weekdays":[7],"start":"2027-02-07T09:00:00","zone":"Europe/Oslo"}');
INSERT INTO public.list_items VALUES ('e9bd5a90-14ab-4fa7-9cde-f65aee52fa6f', 'edge:default:thread', 1, '"shopping"', '"jam"', NULL, NULL);
SELECT pg_catalog.setval('public.events_cursor_seq', 51, true);
SELECT pg_catalog.setval('public.inbox_id_seq', 1, false);
SELECT pg_catalog.setval('public.instances_id_seq', 1, true);
SELECT pg_catalog.setval('public.leases_number_seq', 2, true);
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
CREATE INDEX audit_conversation ON public.audit USING btree (conversation_id, "position");
CREATE INDEX conversations_busy ON public.conversations USING btree (busy, id);
CREATE INDEX edge_threads_waiting ON public.edge_threads USING btree (agent_id, waiting, conversation_id);
CREATE INDEX events_approvals ON public.events USING btree (conversation_id, type) WHERE (type = 'approval'::text);
CREATE INDEX events_log ON public.events USING btree (conversation_id, cursor);
CREATE INDEX inbox_conversation ON public.inbox USING btree (conversation_id, id);
CREATE INDEX leases_instance ON public.leases USING btree (instance);
CREATE INDEX list_items_due ON public.list_items USING btree (due_at, id);
CREATE INDEX list_items_order ON public.list_items USING btree (conversation_id, "position");
ALTER TABLE ONLY public.answers
    ADD CONSTRAINT answers_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.edge_responses
    ADD CONSTRAINT edge_responses_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.edge_threads
    ADD CONSTRAINT edge_threads_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_instance_fkey FOREIGN KEY (instance) REFERENCES public.instances(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.list_items
    ADD CONSTRAINT list_items_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
