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
CREATE TABLE public.browser_tokens (
    hash text NOT NULL,
    conversation_id text NOT NULL,
    expires_at bigint NOT NULL,
    data text NOT NULL
);
CREATE TABLE public.collected (
    conversation_id text NOT NULL,
    message_id text NOT NULL,
    texts text NOT NULL
);
CREATE TABLE public.conversations (
    id text NOT NULL,
    busy integer NOT NULL,
    updated_at bigint NOT NULL,
    state text NOT NULL,
    history text DEFAULT '[]'::text NOT NULL
);
CREATE TABLE public.edge_sockets (
    agent_id text NOT NULL,
    socket_id text NOT NULL,
    expires_at bigint NOT NULL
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
CREATE TABLE public.outbox (
    conversation_id text NOT NULL,
    bubble_id text NOT NULL,
    data text NOT NULL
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
INSERT INTO public.answers VALUES ('kept', '"first"', '{"receipt":{"sequence":1,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"},"reflex":{"bubble_id":"b_1","text":"one sec"},"turn_id":"t_1","cursor":2}');
INSERT INTO public.answers VALUES ('edge:default:thread', '"k4Y2ieben00bOlAuGwBpIoEjf9usI2U68DMkf2vNbj8"', '{"receipt":{"sequence":1,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"},"reflex":null,"turn_id":"t_1","cursor":29}');
INSERT INTO public.audit VALUES (1, 1801656000000, 'kept', '{"kind":"grant","turn_id":"t_1","speaker":"Ana","call_id":"c_1_1","skill_id":"reminders.add_item","arguments_hash":"d58f5e7c70d158aeb0461894f1cb50c9847853250f38f0cfbb985d53b6b0c246","policy":"allow"}', '13e657f5cf6ceccac0538a041f175994fad6d9a06c2079a47404ed42b59d5dbd');
INSERT INTO public.audit VALUES (2, 1801656000000, 'kept', '{"kind":"outcome","turn_id":"t_1","speaker":"Ana","call_id":"c_1_1","skill_id":"reminders.add_item","arguments_hash":"d58f5e7c70d158aeb0461894f1cb50c9847853250f38f0cfbb985d53b6b0c246","status":"success"}', '34310ad4ad3cb0552dc01b5e06b7b296ee743988b5b0a1d27f658d26860d00d5');
INSERT INTO public.audit VALUES (3, 1801656000000, 'kept', '{"kind":"grant","turn_id":"t_2","speaker":"Ana","call_id":"c_2_1","skill_id":"reminders.add_item","arguments_hash":"2e3ea85f22ef693e90999607c23aa56b94121ea697a2c5bb059e4a488f0fe508","policy":"allow"}', 'f1b4e2bc0bf70a4c384050a2554f51fac88534f5fc212278370ab5584a352a93');
INSERT INTO public.audit VALUES (4, 1801656000000, 'kept', '{"kind":"outcome","turn_id":"t_2","speaker":"Ana","call_id":"c_2_1","skill_id":"reminders.add_item","arguments_hash":"2e3ea85f22ef693e90999607c23aa56b94121ea697a2c5bb059e4a488f0fe508","status":"success"}', '1964ca45639fb04b8d879491c1f131f42ea9a8ce73bfe932349b16835eab2d0b');
INSERT INTO public.audit VALUES (5, 1801656000000, 'edge:default:thread', '{"kind":"grant","turn_id":"t_1","speaker":"guest","call_id":"c_1_1","skill_id":"reminders.add_item","arguments_hash":"2fc096d33dc00d808c2e5f81160c227b836776190ec934b8f457309c3a458fb4","policy":"allow"}', 'aa62cbf479aef6b065a64c7b0901d0c2259f6623e6e7eb17d5b7e739e1340528');
INSERT INTO public.audit VALUES (6, 1801656000000, 'edge:default:thread', '{"kind":"outcome","turn_id":"t_1","speaker":"guest","call_id":"c_1_1","skill_id":"reminders.add_item","arguments_hash":"2fc096d33dc00d808c2e5f81160c227b836776190ec934b8f457309c3a458fb4","status":"success"}', '1083d2cadba090c3a508b1fbf63791d47abc64e7c8a10fa6657797eb6dfc2317');
INSERT INTO public.audit VALUES (7, 1801656000000, 'long', '{"kind":"grant","turn_id":"t_1","speaker":"Bo","call_id":"c_1_1","skill_id":"reminders.add_item","arguments_hash":"a95fad80c7276130da963fb6ac1e92bf4d8ec23cebc98e38c6617419f36b6b31","policy":"allow"}', '9d8001d2a55ff3b8ef716fdc2bd0af981d95bece9a5335473f38ffe8d7a3696d');
INSERT INTO public.audit VALUES (8, 1801656000000, 'long', '{"kind":"outcome","turn_id":"t_1","speaker":"Bo","call_id":"c_1_1","skill_id":"reminders.add_item","arguments_hash":"a95fad80c7276130da963fb6ac1e92bf4d8ec23cebc98e38c6617419f36b6b31","status":"success"}', '893867642f7c17562dd3f43df78a9f16d8f8d78b372fef09c3a775216eb0d137');
INSERT INTO public.audit VALUES (9, 1801656000000, 'long', '{"kind":"grant","turn_id":"t_2","speaker":"Bo","call_id":"c_2_1","skill_id":"reminders.add_item","arguments_hash":"0bfa8faf21d523a42e6a138233a4c369d4b02d1849f5df3c6525f8eae74df4df","policy":"allow"}', '593823db1f05e160b90f353fe6b80080edd9c6ba12c2b33b29aa06396a1105ca');
INSERT INTO public.audit VALUES (10, 1801656000000, 'long', '{"kind":"outcome","turn_id":"t_2","speaker":"Bo","call_id":"c_2_1","skill_id":"reminders.add_item","arguments_hash":"0bfa8faf21d523a42e6a138233a4c369d4b02d1849f5df3c6525f8eae74df4df","status":"success"}', 'eb02e64c7c511648367a98d28a32600662a0980ed41ce7869fc15b23045b3a20');
INSERT INTO public.audit VALUES (11, 1801656000000, 'long', '{"kind":"grant","turn_id":"t_3","speaker":"Bo","call_id":"c_3_1","skill_id":"reminders.add_item","arguments_hash":"58524ed2a110a522ae806a3f17b82197fd5f9c01189c2b32e47aded7d252f8a1","policy":"allow"}', '949546241ae395c237c77497f9c1626e6303ebbebcd2d4b5cdc4a71d4f1156c5');
INSERT INTO public.audit VALUES (12, 1801656000000, 'long', '{"kind":"outcome","turn_id":"t_3","speaker":"Bo","call_id":"c_3_1","skill_id":"reminders.add_item","arguments_hash":"58524ed2a110a522ae806a3f17b82197fd5f9c01189c2b32e47aded7d252f8a1","status":"success"}', '1483014f220837c9cdfbb134f49a777eda5b959ff21366cd999d535c2dc835dd');
INSERT INTO public.audit VALUES (13, 1801656000000, 'long', '{"kind":"grant","turn_id":"t_4","speaker":"Bo","call_id":"c_4_1","skill_id":"reminders.add_item","arguments_hash":"c3a54bd6c911c112d3234e614b56a7dd727619d984087f2f68ea3ba09f10cb16","policy":"allow"}', '3542a5a869d46cf877943f288abe8b5080c8d3160bf71f783d47699ff38dbe64');
INSERT INTO public.audit VALUES (14, 1801656000000, 'long', '{"kind":"outcome","turn_id":"t_4","speaker":"Bo","call_id":"c_4_1","skill_id":"reminders.add_item","arguments_hash":"c3a54bd6c911c112d3234e614b56a7dd727619d984087f2f68ea3ba09f10cb16","status":"success"}', 'ead604ae1c0c9edef1e40b6986ba5d1ed866584319a046f475304291a32592c3');
INSERT INTO public.audit VALUES (15, 1801656000000, 'long', '{"kind":"grant","turn_id":"t_5","speaker":"Bo","call_id":"c_5_1","skill_id":"reminders.add_item","arguments_hash":"47179e6f190cf79705d77086bacd77af2899356ef90ddeefefc6018b84ff7439","policy":"allow"}', 'c26b3fd00a3d515678603a5e1df2c95877a5ca6b90f82784b0a2dee94f25bfb7');
INSERT INTO public.audit VALUES (16, 1801656000000, 'long', '{"kind":"outcome","turn_id":"t_5","speaker":"Bo","call_id":"c_5_1","skill_id":"reminders.add_item","arguments_hash":"47179e6f190cf79705d77086bacd77af2899356ef90ddeefefc6018b84ff7439","status":"success"}', 'fba9cda7593a13b139e4a4ad13f72d8813b5e381f25fe893c174cc5a091d0dc9');
INSERT INTO public.audit VALUES (17, 1801656000000, 'long', '{"kind":"grant","turn_id":"t_6","speaker":"Bo","call_id":"c_6_1","skill_id":"reminders.add_item","arguments_hash":"4cecdbaecd91310e96bc0a1448c35dfd3f7b00efc37f711e920c26a7266aac14","policy":"allow"}', 'c3f6ed6e1a53f36e3867ccbcc0b9ab86c3c7a2687720c247e8177221c55a48a9');
INSERT INTO public.audit VALUES (18, 1801656000000, 'long', '{"kind":"outcome","turn_id":"t_6","speaker":"Bo","call_id":"c_6_1","skill_id":"reminders.add_item","arguments_hash":"4cecdbaecd91310e96bc0a1448c35dfd3f7b00efc37f711e920c26a7266aac14","status":"success"}', 'e2cf7fc0a61dbb1aee400c71becc14615099d43706787c6db1d3de1a0608e62a');
INSERT INTO public.audit VALUES (19, 1801656000000, 'long', '{"kind":"grant","turn_id":"t_7","speaker":"Bo","call_id":"c_7_1","skill_id":"reminders.add_item","arguments_hash":"0393e10abfcde22fe59110c8b2b8e2cf8f3e5e8a879aed27dcb95c17a1a15c44","policy":"allow"}', 'a3fc4fe151c295d2061400adc6291e00f12c89c787b30bd61d2371b87d5cb916');
INSERT INTO public.audit VALUES (20, 1801656000000, 'long', '{"kind":"outcome","turn_id":"t_7","speaker":"Bo","call_id":"c_7_1","skill_id":"reminders.add_item","arguments_hash":"0393e10abfcde22fe59110c8b2b8e2cf8f3e5e8a879aed27dcb95c17a1a15c44","status":"success"}', 'c0b2eefbec559872562c47a201733e5fdbef3507134a670075e7a48716c92610');
INSERT INTO public.audit VALUES (21, 1801656000000, 'long', '{"kind":"grant","turn_id":"t_8","speaker":"Bo","call_id":"c_8_1","skill_id":"reminders.add_item","arguments_hash":"f5dafedc5017d0cc6952623f8cfde1dfa13883e4c6cd1c1e69aa271aedc6c67a","policy":"allow"}', 'aa77aa3b9a4bcf479c914962bde4cf272d0fc370d2c8ed94fa8643cebf409a77');
INSERT INTO public.audit VALUES (22, 1801656000000, 'long', '{"kind":"outcome","turn_id":"t_8","speaker":"Bo","call_id":"c_8_1","skill_id":"reminders.add_item","arguments_hash":"f5dafedc5017d0cc6952623f8cfde1dfa13883e4c6cd1c1e69aa271aedc6c67a","status":"success"}', '708559d702863cfdcc5cfd97a0ad5e692b2104b8d7b603ff5e6366a311fba808');
INSERT INTO public.browser_tokens VALUES ('fa3386c730d8f5a6630398350711ea1ee8d4a5dd2faa322002ed5379d861e2fe', 'kept', 1801659600000, '{"speaker":"Ana","byAdmin":true}');
INSERT INTO public.collected VALUES ('edge:default:thread', 'k4Y2ieben00bOlAuGwBpIoEjf9usI2U68DMkf2vNbj8', '["Added \"jam\" to the shopping list."]');
INSERT INTO public.conversations VALUES ('edge:default:thread', 0, 1801656000000, '{"memory":{"bubblesSent":1,"reflections":[],"inDoubt":[],"reflexSaid":[],"sent":[{"hash":"nmm7hNqdA_d8","letters":"oJX_S5LUe73i","reflex":false,"until":1801656060000}]},"reflex":{"sequence":1,"marks":[],"tasks":[],"questions":[],"reactionsGiven":{}},"turn":null}', '[{"kind":"message","turnId":"t_1","name":"guest","text":"put jam on my shopping list"},{"kind":"calls","turnId":"t_1","calls":[{"id":"c_1_1","wire":{"id":"call8b4bb","toolId":"reminders.add_item","arguments":"{\"item\":\"jam\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"jam\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_1","id":"b_1","text":"Added \"jam\" to the shopping list.","heard":true}]');
INSERT INTO public.conversations VALUES ('kept', 1, 1801656000000, '{"memory":{"bubblesSent":6,"reflections":[],"inDoubt":[],"reflexSaid":[{"turnId":"t_3","text":"just a sec"}],"timezone":"Europe/Oslo","discreet":true},"reflex":{"sequence":3,"marks":[],"tasks":[{"turnId":"t_3","speaker":"Ana","since":1801656000000,"pace":"none","messages":[{"id":"0f03b745-1f42-4690-9b37-cc6b1c86e8dc","sequence":3,"speaker":"Ana","speaker_name":"Ana","text":"clear my shopping list"}],"taken":1,"interruptions":[],"holds":{"pause":null,"interrupt":null},"work":[],"cancelledWorkUnits":0,"stopped":null,"awaitingApproval":true,"reacted":true,"fillerAt":null,"answering":true}],"questions":[{"speaker":"Ana","at":1801656000000,"last":true}],"reactionsGiven":{"request":3}},"turn":{"state":"awaiting_approval","plan":1,"recoveries":0,"takeovers":0,"parked":true,"workedMs":0,"calls":{"all":[{"wire":{"id":"call31c72","toolId":"reminders.clear_list","arguments":"{\"list\":\"shopping\"}","source":"0.0"},"skillId":"reminders.clear_list","write":true,"arguments":{"list":"shopping"},"id":"c_3_1","conversationId":"kept","plan":1,"state":"planned"}],"closed":0},"approval":{"callId":"c_3_1","skillId":"reminders.clear_list","arguments":{"list":"shopping"},"policy":"confirm","inDoubt":false,"action":"clear the shopping list","timeoutMs":900000,"id":"32623808-f59d-40b3-903b-15db08e2067f","askedAt":1801656000000,"bubbleId":"b_6","state":"pending"},"outbox":{"pace":"none","unsent":[],"ending":null,"last":null},"withdrawn":[],"usage":{"model_calls":0}}}', '[{"kind":"message","turnId":"t_1","name":"Ana","text":"put figs on my shopping list","reactions":["one sec"]},{"kind":"calls","turnId":"t_1","calls":[{"id":"c_1_1","wire":{"id":"call5e631","toolId":"reminders.add_item","arguments":"{\"item\":\"figs\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"figs\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_1","id":"b_2","text":"Added \"figs\" to the shopping list.","heard":true},{"kind":"message","turnId":"t_2","name":"Ana","text":"remind me to water the ferns every Sunday at 9am","reactions":["one moment"]},{"kind":"calls","turnId":"t_2","calls":[{"id":"c_2_1","wire":{"id":"call692b7","toolId":"reminders.add_item","arguments":"{\"item\":\"water the ferns\",\"when\":\"every Sunday at 9am\"}","source":"0.0"},"result":{"status":"success","summary":"Reminder set: \"water the ferns\" on Sunday 7 February at 09:00, then every Sunday."}}]},{"kind":"bubble","turnId":"t_2","id":"b_4","text":"Reminder set: \"water the ferns\" on Sunday 7 February at 09:00, then every Sunday.","heard":true},{"kind":"message","turnId":"t_3","name":"Ana","text":"clear my shopping list"},{"kind":"bubble","turnId":"t_3","id":"b_6","text":"OK to clear the shopping list?","heard":true}]');
INSERT INTO public.conversations VALUES ('long', 1, 1801656000000, '', '');
INSERT INTO public.events VALUES (1, 'kept', 1801656000000, 'input', '{"type":"limits","limits":{"queueDepth":32,"fillerAfterMs":600000,"progressEveryMs":8000,"reactions":"all","pauseTimeoutMs":600000,"falseInterruptMs":2000}}');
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
INSERT INTO public.events VALUES (13, 'kept', 1801656000000, 'turn', '{"turn_id":"t_1","message_ids":["first"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (14, 'kept', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (15, 'kept', 1801656000000, 'input', '{"type":"message","id":"bf3f559a-7fe3-416a-a2ea-e9880a94f320","speaker":"Ana","text":"remind me to water the ferns every Sunday at 9am","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (16, 'kept', 1801656000000, 'message', '{"id":"bf3f559a-7fe3-416a-a2ea-e9880a94f320","speaker":"Ana","text":"remind me to water the ferns every Sunday at 9am"}');
INSERT INTO public.events VALUES (17, 'kept', 1801656000000, 'receipt', '{"receipt":{"sequence":2,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (18, 'kept', 1801656000000, 'bubble', '{"bubble_id":"b_3","turn_id":"t_2","text":"one moment","kind":"reflex"}');
INSERT INTO public.events VALUES (19, 'kept', 1801656000000, 'turn', '{"turn_id":"t_2","message_ids":["bf3f559a-7fe3-416a-a2ea-e9880a94f320"],"state":"working"}');
INSERT INTO public.events VALUES (20, 'kept', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (21, 'kept', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_2_1"}}');
INSERT INTO public.events VALUES (22, 'kept', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (23, 'kept', 1801656000000, 'skill', '{"turn_id":"t_2","call_id":"c_2_1","skill_id":"reminders.add_item","status":"success","summary":"Reminder set: \"water the ferns\" on Sunday 7 February at 09:00, then every Sunday.","details":{"item":"water the ferns","list":"reminders","due_at":"2027-02-07T08:00:00.000Z","timezone":"Europe/Oslo","recurrence":{"every":1,"unit":"week","weekdays":[7],"start":"2027-02-07T09:00:00","zone":"Europe/Oslo"}}}');
INSERT INTO public.events VALUES (24, 'kept', 1801656000000, 'bubble', '{"bubble_id":"b_4","turn_id":"t_2","text":"Reminder set: \"water the ferns\" on Sunday 7 February at 09:00, then every Sunday.","kind":"reply"}');
INSERT INTO public.events VALUES (25, 'kept', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (26, 'kept', 1801656000000, 'turn', '{"turn_id":"t_2","message_ids":["bf3f559a-7fe3-416a-a2ea-e9880a94f320"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (27, 'kept', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (28, 'edge:default:thread', 1801656000000, 'input', '{"type":"limits","limits":{"queueDepth":32,"fillerAfterMs":600000,"progressEveryMs":8000,"reactions":"all","pauseTimeoutMs":600000,"falseInterruptMs":2000}}');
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
INSERT INTO public.events VALUES (39, 'edge:default:thread', 1801656000000, 'turn', '{"turn_id":"t_1","message_ids":["k4Y2ieben00bOlAuGwBpIoEjf9usI2U68DMkf2vNbj8"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (40, 'edge:default:thread', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (41, 'kept', 1801656000000, 'input', '{"type":"message","id":"0f03b745-1f42-4690-9b37-cc6b1c86e8dc","speaker":"Ana","text":"clear my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (42, 'kept', 1801656000000, 'message', '{"id":"0f03b745-1f42-4690-9b37-cc6b1c86e8dc","speaker":"Ana","text":"clear my shopping list"}');
INSERT INTO public.events VALUES (43, 'kept', 1801656000000, 'receipt', '{"receipt":{"sequence":3,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (44, 'kept', 1801656000000, 'bubble', '{"bubble_id":"b_5","turn_id":"t_3","text":"just a sec","kind":"reflex"}');
INSERT INTO public.events VALUES (45, 'kept', 1801656000000, 'turn', '{"turn_id":"t_3","message_ids":["0f03b745-1f42-4690-9b37-cc6b1c86e8dc"],"state":"working"}');
INSERT INTO public.events VALUES (46, 'kept', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (47, 'kept', 1801656000000, 'bubble', '{"bubble_id":"b_6","turn_id":"t_3","text":"OK to clear the shopping list?","kind":"notice"}');
INSERT INTO public.events VALUES (48, 'kept', 1801656000000, 'input', '{"type":"bubble_sent","question":true}');
INSERT INTO public.events VALUES (49, 'kept', 1801656000000, 'approval', '{"approval_id":"32623808-f59d-40b3-903b-15db08e2067f","turn_id":"t_3","speaker":"Ana","skill_id":"reminders.clear_list","arguments":{"list":"shopping"},"policy":"confirm","expires_at":"2027-02-03T12:15:00.000Z","state":"pending"}');
INSERT INTO public.events VALUES (50, 'kept', 1801656000000, 'input', '{"type":"approval","pending":true}');
INSERT INTO public.events VALUES (51, 'kept', 1801656000000, 'turn', '{"turn_id":"t_3","message_ids":["0f03b745-1f42-4690-9b37-cc6b1c86e8dc"],"state":"awaiting_approval"}');
INSERT INTO public.events VALUES (92, 'long', 1801656000000, 'input', '{"type":"message","id":"59d4bed6-8b0d-4a53-bf47-9dc2c35a1439","speaker":"Bo","text":"put nut 4 on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (93, 'long', 1801656000000, 'message', '{"id":"59d4bed6-8b0d-4a53-bf47-9dc2c35a1439","speaker":"Bo","text":"put nut 4 on my shopping list"}');
INSERT INTO public.events VALUES (94, 'long', 1801656000000, 'receipt', '{"receipt":{"sequence":4,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (95, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_7","turn_id":"t_4","text":"just a moment","kind":"reflex"}');
INSERT INTO public.events VALUES (96, 'long', 1801656000000, 'turn', '{"turn_id":"t_4","message_ids":["59d4bed6-8b0d-4a53-bf47-9dc2c35a1439"],"state":"working"}');
INSERT INTO public.events VALUES (97, 'long', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (98, 'long', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_4_1"}}');
INSERT INTO public.events VALUES (99, 'long', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (100, 'long', 1801656000000, 'skill', '{"turn_id":"t_4","call_id":"c_4_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"nut 4\" to the shopping list.","details":{"item":"nut 4","list":"shopping"}}');
INSERT INTO public.events VALUES (101, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_8","turn_id":"t_4","text":"Added \"nut 4\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (102, 'long', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (103, 'long', 1801656000000, 'turn', '{"turn_id":"t_4","message_ids":["59d4bed6-8b0d-4a53-bf47-9dc2c35a1439"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (104, 'long', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (52, 'long', 1801656000000, 'input', '{"type":"limits","limits":{"queueDepth":32,"fillerAfterMs":600000,"progressEveryMs":8000,"reactions":"all","pauseTimeoutMs":600000,"falseInterruptMs":2000}}');
INSERT INTO public.events VALUES (53, 'long', 1801656000000, 'input', '{"type":"message","id":"90ed1611-9f42-49f4-83e8-9d763b11d1b2","speaker":"Bo","text":"put nut 1 on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (54, 'long', 1801656000000, 'message', '{"id":"90ed1611-9f42-49f4-83e8-9d763b11d1b2","speaker":"Bo","text":"put nut 1 on my shopping list"}');
INSERT INTO public.events VALUES (55, 'long', 1801656000000, 'receipt', '{"receipt":{"sequence":1,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (56, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_1","turn_id":"t_1","text":"one sec","kind":"reflex"}');
INSERT INTO public.events VALUES (57, 'long', 1801656000000, 'turn', '{"turn_id":"t_1","message_ids":["90ed1611-9f42-49f4-83e8-9d763b11d1b2"],"state":"working"}');
INSERT INTO public.events VALUES (58, 'long', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (59, 'long', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_1_1"}}');
INSERT INTO public.events VALUES (60, 'long', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (61, 'long', 1801656000000, 'skill', '{"turn_id":"t_1","call_id":"c_1_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"nut 1\" to the shopping list.","details":{"item":"nut 1","list":"shopping"}}');
INSERT INTO public.events VALUES (62, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_2","turn_id":"t_1","text":"Added \"nut 1\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (63, 'long', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (64, 'long', 1801656000000, 'turn', '{"turn_id":"t_1","message_ids":["90ed1611-9f42-49f4-83e8-9d763b11d1b2"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (65, 'long', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (66, 'long', 1801656000000, 'input', '{"type":"message","id":"a52a3458-1f63-4818-a9a6-79285ef28c33","speaker":"Bo","text":"put nut 2 on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (67, 'long', 1801656000000, 'message', '{"id":"a52a3458-1f63-4818-a9a6-79285ef28c33","speaker":"Bo","text":"put nut 2 on my shopping list"}');
INSERT INTO public.events VALUES (68, 'long', 1801656000000, 'receipt', '{"receipt":{"sequence":2,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (69, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_3","turn_id":"t_2","text":"one moment","kind":"reflex"}');
INSERT INTO public.events VALUES (70, 'long', 1801656000000, 'turn', '{"turn_id":"t_2","message_ids":["a52a3458-1f63-4818-a9a6-79285ef28c33"],"state":"working"}');
INSERT INTO public.events VALUES (71, 'long', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (72, 'long', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_2_1"}}');
INSERT INTO public.events VALUES (73, 'long', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (74, 'long', 1801656000000, 'skill', '{"turn_id":"t_2","call_id":"c_2_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"nut 2\" to the shopping list.","details":{"item":"nut 2","list":"shopping"}}');
INSERT INTO public.events VALUES (75, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_4","turn_id":"t_2","text":"Added \"nut 2\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (76, 'long', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (77, 'long', 1801656000000, 'turn', '{"turn_id":"t_2","message_ids":["a52a3458-1f63-4818-a9a6-79285ef28c33"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (78, 'long', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (79, 'long', 1801656000000, 'input', '{"type":"message","id":"bfd5f718-3dff-484c-8b20-2b5d002b3763","speaker":"Bo","text":"put nut 3 on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (80, 'long', 1801656000000, 'message', '{"id":"bfd5f718-3dff-484c-8b20-2b5d002b3763","speaker":"Bo","text":"put nut 3 on my shopping list"}');
INSERT INTO public.events VALUES (81, 'long', 1801656000000, 'receipt', '{"receipt":{"sequence":3,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (82, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_5","turn_id":"t_3","text":"just a sec","kind":"reflex"}');
INSERT INTO public.events VALUES (83, 'long', 1801656000000, 'turn', '{"turn_id":"t_3","message_ids":["bfd5f718-3dff-484c-8b20-2b5d002b3763"],"state":"working"}');
INSERT INTO public.events VALUES (84, 'long', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (85, 'long', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_3_1"}}');
INSERT INTO public.events VALUES (86, 'long', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (87, 'long', 1801656000000, 'skill', '{"turn_id":"t_3","call_id":"c_3_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"nut 3\" to the shopping list.","details":{"item":"nut 3","list":"shopping"}}');
INSERT INTO public.events VALUES (88, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_6","turn_id":"t_3","text":"Added \"nut 3\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (89, 'long', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (90, 'long', 1801656000000, 'turn', '{"turn_id":"t_3","message_ids":["bfd5f718-3dff-484c-8b20-2b5d002b3763"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (91, 'long', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (105, 'long', 1801656000000, 'input', '{"type":"message","id":"3ee02eb8-8164-4bb6-b2d4-d1554d83beda","speaker":"Bo","text":"put nut 5 on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (106, 'long', 1801656000000, 'message', '{"id":"3ee02eb8-8164-4bb6-b2d4-d1554d83beda","speaker":"Bo","text":"put nut 5 on my shopping list"}');
INSERT INTO public.events VALUES (107, 'long', 1801656000000, 'receipt', '{"receipt":{"sequence":5,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (108, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_9","turn_id":"t_5","text":"one sec","kind":"reflex"}');
INSERT INTO public.events VALUES (109, 'long', 1801656000000, 'turn', '{"turn_id":"t_5","message_ids":["3ee02eb8-8164-4bb6-b2d4-d1554d83beda"],"state":"working"}');
INSERT INTO public.events VALUES (110, 'long', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (111, 'long', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_5_1"}}');
INSERT INTO public.events VALUES (112, 'long', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (113, 'long', 1801656000000, 'skill', '{"turn_id":"t_5","call_id":"c_5_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"nut 5\" to the shopping list.","details":{"item":"nut 5","list":"shopping"}}');
INSERT INTO public.events VALUES (114, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_10","turn_id":"t_5","text":"Added \"nut 5\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (115, 'long', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (116, 'long', 1801656000000, 'turn', '{"turn_id":"t_5","message_ids":["3ee02eb8-8164-4bb6-b2d4-d1554d83beda"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (117, 'long', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (118, 'long', 1801656000000, 'input', '{"type":"message","id":"9759e046-039e-4a1b-b46f-59af08f9d4d5","speaker":"Bo","text":"put nut 6 on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (119, 'long', 1801656000000, 'message', '{"id":"9759e046-039e-4a1b-b46f-59af08f9d4d5","speaker":"Bo","text":"put nut 6 on my shopping list"}');
INSERT INTO public.events VALUES (120, 'long', 1801656000000, 'receipt', '{"receipt":{"sequence":6,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (121, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_11","turn_id":"t_6","text":"one moment","kind":"reflex"}');
INSERT INTO public.events VALUES (122, 'long', 1801656000000, 'turn', '{"turn_id":"t_6","message_ids":["9759e046-039e-4a1b-b46f-59af08f9d4d5"],"state":"working"}');
INSERT INTO public.events VALUES (123, 'long', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (124, 'long', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_6_1"}}');
INSERT INTO public.events VALUES (125, 'long', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (126, 'long', 1801656000000, 'skill', '{"turn_id":"t_6","call_id":"c_6_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"nut 6\" to the shopping list.","details":{"item":"nut 6","list":"shopping"}}');
INSERT INTO public.events VALUES (127, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_12","turn_id":"t_6","text":"Added \"nut 6\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (128, 'long', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (129, 'long', 1801656000000, 'turn', '{"turn_id":"t_6","message_ids":["9759e046-039e-4a1b-b46f-59af08f9d4d5"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (130, 'long', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (131, 'long', 1801656000000, 'input', '{"type":"message","id":"2679ecdf-2cc1-4ae3-abeb-9096f37dcd9a","speaker":"Bo","text":"put nut 7 on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (132, 'long', 1801656000000, 'message', '{"id":"2679ecdf-2cc1-4ae3-abeb-9096f37dcd9a","speaker":"Bo","text":"put nut 7 on my shopping list"}');
INSERT INTO public.events VALUES (133, 'long', 1801656000000, 'receipt', '{"receipt":{"sequence":7,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (134, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_13","turn_id":"t_7","text":"just a sec","kind":"reflex"}');
INSERT INTO public.events VALUES (135, 'long', 1801656000000, 'turn', '{"turn_id":"t_7","message_ids":["2679ecdf-2cc1-4ae3-abeb-9096f37dcd9a"],"state":"working"}');
INSERT INTO public.events VALUES (136, 'long', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (137, 'long', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_7_1"}}');
INSERT INTO public.events VALUES (138, 'long', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (139, 'long', 1801656000000, 'skill', '{"turn_id":"t_7","call_id":"c_7_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"nut 7\" to the shopping list.","details":{"item":"nut 7","list":"shopping"}}');
INSERT INTO public.events VALUES (140, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_14","turn_id":"t_7","text":"Added \"nut 7\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (141, 'long', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (142, 'long', 1801656000000, 'turn', '{"turn_id":"t_7","message_ids":["2679ecdf-2cc1-4ae3-abeb-9096f37dcd9a"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (143, 'long', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (144, 'long', 1801656000000, 'input', '{"type":"message","id":"be31011b-8108-475c-8dc6-1d22f2ca75ca","speaker":"Bo","text":"put nut 8 on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (145, 'long', 1801656000000, 'message', '{"id":"be31011b-8108-475c-8dc6-1d22f2ca75ca","speaker":"Bo","text":"put nut 8 on my shopping list"}');
INSERT INTO public.events VALUES (146, 'long', 1801656000000, 'receipt', '{"receipt":{"sequence":8,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (147, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_15","turn_id":"t_8","text":"just a moment","kind":"reflex"}');
INSERT INTO public.events VALUES (148, 'long', 1801656000000, 'turn', '{"turn_id":"t_8","message_ids":["be31011b-8108-475c-8dc6-1d22f2ca75ca"],"state":"working"}');
INSERT INTO public.events VALUES (149, 'long', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (150, 'long', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_8_1"}}');
INSERT INTO public.events VALUES (151, 'long', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (152, 'long', 1801656000000, 'skill', '{"turn_id":"t_8","call_id":"c_8_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"nut 8\" to the shopping list.","details":{"item":"nut 8","list":"shopping"}}');
INSERT INTO public.events VALUES (153, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_16","turn_id":"t_8","text":"Added \"nut 8\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (154, 'long', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (155, 'long', 1801656000000, 'turn', '{"turn_id":"t_8","message_ids":["be31011b-8108-475c-8dc6-1d22f2ca75ca"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (156, 'long', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (157, 'long', 1801656000000, 'input', '{"type":"message","id":"ce3a010c-cbc5-49bf-84c1-fa1a32420f1a","speaker":"Bo","text":"clear my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (158, 'long', 1801656000000, 'message', '{"id":"ce3a010c-cbc5-49bf-84c1-fa1a32420f1a","speaker":"Bo","text":"clear my shopping list"}');
INSERT INTO public.events VALUES (159, 'long', 1801656000000, 'receipt', '{"receipt":{"sequence":9,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (160, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_17","turn_id":"t_9","text":"one sec","kind":"reflex"}');
INSERT INTO public.events VALUES (161, 'long', 1801656000000, 'turn', '{"turn_id":"t_9","message_ids":["ce3a010c-cbc5-49bf-84c1-fa1a32420f1a"],"state":"working"}');
INSERT INTO public.events VALUES (162, 'long', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (163, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_18","turn_id":"t_9","text":"OK to clear the shopping list?","kind":"notice"}');
INSERT INTO public.events VALUES (164, 'long', 1801656000000, 'input', '{"type":"bubble_sent","question":true}');
INSERT INTO public.events VALUES (165, 'long', 1801656000000, 'approval', '{"approval_id":"a0dc16ca-cd66-40da-a29b-f60d08accce6","turn_id":"t_9","speaker":"Bo","skill_id":"reminders.clear_list","arguments":{"list":"shopping"},"policy":"confirm","expires_at":"2027-02-03T12:15:00.000Z","state":"pending"}');
INSERT INTO public.events VALUES (166, 'long', 1801656000000, 'input', '{"type":"approval","pending":true}');
INSERT INTO public.events VALUES (167, 'long', 1801656000000, 'turn', '{"turn_id":"t_9","message_ids":["ce3a010c-cbc5-49bf-84c1-fa1a32420f1a"],"state":"awaiting_approval"}');
INSERT INTO public.kysely_migration VALUES ('001-conversations', '2026-12-26T09:36:59.248Z');
INSERT INTO public.kysely_migration VALUES ('002-list-items', '2026-12-26T09:36:59.268Z');
INSERT INTO public.kysely_migration VALUES ('003-edge-agents', '2026-12-26T09:36:59.319Z');
INSERT INTO public.kysely_migration VALUES ('004-bookmarks', '2026-12-26T09:36:59.330Z');
INSERT INTO public.kysely_migration VALUES ('005-cluster', '2026-12-26T09:36:59.369Z');
INSERT INTO public.kysely_migration VALUES ('006-slices', '2026-12-26T09:36:59.391Z');
INSERT INTO public.kysely_migration VALUES ('007-outbox', '2026-12-26T09:36:59.438Z');
INSERT INTO public.kysely_migration VALUES ('008-browser-tokens', '2026-12-26T09:36:59.457Z');
INSERT INTO public.kysely_migration_lock VALUES ('migration_lock', 0);
INSERT INTO public.list_items VALUES ('7f99c607-c817-4df9-a624-0a5135db85f2', 'kept', 1, '"shopping"', '"figs"', NULL, NULL);
INSERT INTO public.list_items VALUES ('1236cc13-8d04-481d-a24a-5f0651cee5cd', 'kept', 2, '"reminders"', '"water the ferns"', 1801987200000, '{"every":1,"unit":"week","weekdays":[7],"start":"2027-02-07T09:00:00","zone":"Europe/Oslo"}');
INSERT INTO public.list_items VALUES ('c994bc88-e4b4-415b-8d6c-b828ebeb3b85', 'edge:default:thread', 1, '"shopping"', '"jam"', NULL, NULL);
INSERT INTO public.list_items VALUES ('d54c070a-d6a3-4823-b3dc-66ea298b5408', 'long', 1, '"shopping"', '"nut 1"', NULL, NULL);
INSERT INTO public.list_items VALUES ('4a09a130-e421-4be4-befb-ff9102b6728d', 'long', 2, '"shopping"', '"nut 2"', NULL, NULL);
INSERT INTO public.list_items VALUES ('b52ce8af-0f17-46b4-a8f6-70122e56f9ff', 'long', 3, '"shopping"', '"nut 3"', NULL, NULL);
INSERT INTO public.list_items VALUES ('c830197a-2453-42da-acfe-3573e7bc14d4', 'long', 4, '"shopping"', '"nut 4"', NULL, NULL);
INSERT INTO public.list_items VALUES ('77999eb4-8e75-4b4f-bb40-8118d091312e', 'long', 5, '"shopping"', '"nut 5"', NULL, NULL);
INSERT INTO public.list_items VALUES ('500b1f8b-138a-450f-b7a7-064c7eb81624', 'long', 6, '"shopping"', '"nut 6"', NULL, NULL);
INSERT INTO public.list_items VALUES ('33b3fe02-d216-4d7b-91e5-05276180e243', 'long', 7, '"shopping"', '"nut 7"', NULL, NULL);
INSERT INTO public.list_items VALUES ('a38133fe-3d40-440a-978c-6808d41127f5', 'long', 8, '"shopping"', '"nut 8"', NULL, NULL);
INSERT INTO public.state_parts VALUES ('long', 3, '{"state":{"memory":{"bubblesSent":16,"reflections":[],"inDoubt":[],"reflexSaid":[]},"reflex":{"sequence":8,"marks":[],"tasks":[],"questions":[],"reactionsGiven":{"request":8}},"turn":null},"history":[{"kind":"message","turnId":"t_1","name":"Bo","text":"put nut 1 on my shopping list","reactions":["one sec"]},{"kind":"calls","turnId":"t_1","calls":[{"id":"c_1_1","wire":{"id":"call371e0","toolId":"reminders.add_item","arguments":"{\"item\":\"nut 1\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"nut 1\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_1","id":"b_2","text":"Added \"nut 1\" to the shopping list.","heard":true},{"kind":"message","turnId":"t_2","name":"Bo","text":"put nut 2 on my shopping list","reactions":["one moment"]},{"kind":"calls","turnId":"t_2","calls":[{"id":"c_2_1","wire":{"id":"call69b94","toolId":"reminders.add_item","arguments":"{\"item\":\"nut 2\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"nut 2\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_2","id":"b_4","text":"Added \"nut 2\" to the shopping list.","heard":true},{"kind":"message","turnId":"t_3","name":"Bo","text":"put nut 3 on my shopping list","reactions":["just a sec"]},{"kind":"calls","turnId":"t_3","calls":[{"id":"c_3_1","wire":{"id":"call8c497","toolId":"reminders.add_item","arguments":"{\"item\":\"nut 3\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"nut 3\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_3","id":"b_6","text":"Added \"nut 3\" to the shopping list.","heard":true},{"kind":"message","turnId":"t_4","name":"Bo","text":"put nut 4 on my shopping list","reactions":["just a moment"]},{"kind":"calls","turnId":"t_4","calls":[{"id":"c_4_1","wire":{"id":"calla9d45","toolId":"reminders.add_item","arguments":"{\"item\":\"nut 4\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"nut 4\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_4","id":"b_8","text":"Added \"nut 4\" to the shopping list.","heard":true},{"kind":"message","turnId":"t_5","name":"Bo","text":"put nut 5 on my shopping list","reactions":["one sec"]},{"kind":"calls","turnId":"t_5","calls":[{"id":"c_5_1","wire":{"id":"call8bc74","toolId":"reminders.add_item","arguments":"{\"item\":\"nut 5\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"nut 5\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_5","id":"b_10","text":"Added \"nut 5\" to the shopping list.","heard":true},{"kind":"message","turnId":"t_6","name":"Bo","text":"put nut 6 on my shopping list","reactions":["one moment"]},{"kind":"calls","turnId":"t_6","calls":[{"id":"c_6_1","wire":{"id":"call62718","toolId":"reminders.add_item","arguments":"{\"item\":\"nut 6\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"nut 6\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_6","id":"b_12","text":"Added \"nut 6\" to the shopping list.","heard":true},{"kind":"message","turnId":"t_7","name":"Bo","text":"put nut 7 on my shopping list","reactions":["just a sec"]},{"kind":"calls","turnId":"t_7","calls":[{"id":"c_7_1","wire":{"id":"callb1cf6","toolId":"reminders.add_item","arguments":"{\"item\":\"nut 7\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"nut 7\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_7","id":"b_14","text":"Added \"nut 7\" to the shopping list.","heard":true},{"kind":"message","turnId":"t_8","name":"Bo","text":"put nut 8 on my shopping list","reactions":["just a moment"]},{"kind":"calls","turnId":"t_8","calls":[{"id":"c_8_1","wire":{"id":"callab0a5","toolId":"reminders.add_item","arguments":"{\"item\":\"nut 8\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"nut 8\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_8","id":"b_16","text":"Added \"nut 8\" to the shopping list.","heard":true}]}');
INSERT INTO public.state_parts VALUES ('long', 4, '[[["state","memory","bubblesSent"],17],[["state","memory","reflexSaid",0],{"turnId":"t_9","text":"one sec"}],[["state","reflex","sequence"],9],[["state","reflex","tasks",0],{"turnId":"t_9","speaker":"Bo","since":1801656000000,"pace":"none","messages":[{"id":"ce3a010c-cbc5-49bf-84c1-fa1a32420f1a","sequence":9,"speaker":"Bo","speaker_name":"Bo","text":"clear my shopping list"}],"taken":0,"interruptions":[],"holds":{"pause":null,"interrupt":null},"work":[],"cancelledWorkUnits":0,"stopped":null,"awaitingApproval":false,"reacted":true,"fillerAt":null}],[["state","reflex","reactionsGiven","request"],9],[["state","turn"],{"state":"working","plan":1,"recoveries":0,"takeovers":0,"workedMs":0,"calls":{"all":[],"closed":0},"approval":null,"outbox":null,"withdrawn":[],"usage":{"model_calls":0}}]]');
INSERT INTO public.state_parts VALUES ('long', 5, '[[["state","memory","bubblesSent"],18],[["state","reflex","tasks",0,"taken"],1],[["state","reflex","tasks",0,"awaitingApproval"],true],[["state","reflex","tasks",0,"answering"],true],[["state","reflex","questions",0],{"speaker":"Bo","at":1801656000000,"last":true}],[["state","turn","state"],"awaiting_approval"],[["state","turn","calls","all",0],{"wire":{"id":"call668b4","toolId":"reminders.clear_list","arguments":"{\"list\":\"shopping\"}","source":"0.0"},"skillId":"reminders.clear_list","write":true,"arguments":{"list":"shopping"},"id":"c_9_1","conversationId":"long","plan":1,"state":"planned"}],[["state","turn","approval"],{"callId":"c_9_1","skillId":"reminders.clear_list","arguments":{"list":"shopping"},"policy":"confirm","inDoubt":false,"action":"clear the shopping list","timeoutMs":900000,"id":"a0dc16ca-cd66-40da-a29b-f60d08accce6","askedAt":1801656000000,"bubbleId":"b_18","state":"pending"}],[["state","turn","outbox"],{"pace":"none","unsent":[],"ending":null,"last":null}],[["history",24],{"kind":"message","turnId":"t_9","name":"Bo","text":"clear my shopping list"}],[["history",25],{"kind":"bubble","turnId":"t_9","id":"b_18","text":"OK to clear the shopping list?","heard":true}]]');
INSERT INTO public.state_parts VALUES ('long', 6, '[[["state","turn","parked"],true]]');
SELECT pg_catalog.setval('public.events_cursor_seq', 167, true);
SELECT pg_catalog.setval('public.inbox_id_seq', 1, false);
SELECT pg_catalog.setval('public.instances_id_seq', 1, true);
SELECT pg_catalog.setval('public.leases_number_seq', 3, true);
ALTER TABLE ONLY public.answers
    ADD CONSTRAINT answers_key PRIMARY KEY (conversation_id, event_id);
ALTER TABLE ONLY public.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY public.bookmarks
    ADD CONSTRAINT bookmarks_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.browser_tokens
    ADD CONSTRAINT browser_tokens_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY public.collected
    ADD CONSTRAINT collected_key PRIMARY KEY (conversation_id, message_id);
ALTER TABLE ONLY public.conversations
    ADD CONSTRAINT conversations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.edge_sockets
    ADD CONSTRAINT edge_sockets_pkey PRIMARY KEY (agent_id);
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
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_key PRIMARY KEY (conversation_id, bubble_id);
ALTER TABLE ONLY public.state_parts
    ADD CONSTRAINT state_parts_key PRIMARY KEY (conversation_id, number);
CREATE INDEX audit_conversation ON public.audit USING btree (conversation_id, "position");
CREATE INDEX browser_tokens_expiry ON public.browser_tokens USING btree (conversation_id, expires_at);
CREATE INDEX conversations_busy ON public.conversations USING btree (busy, id);
CREATE INDEX events_approvals ON public.events USING btree (conversation_id, type) WHERE (type = 'approval'::text);
CREATE INDEX events_log ON public.events USING btree (conversation_id, cursor);
CREATE INDEX inbox_conversation ON public.inbox USING btree (conversation_id, id);
CREATE INDEX leases_instance ON public.leases USING btree (instance);
CREATE INDEX list_items_due ON public.list_items USING btree (due_at, id);
CREATE INDEX list_items_next ON public.list_items USING btree (conversation_id, due_at, "position");
CREATE INDEX list_items_order ON public.list_items USING btree (conversation_id, "position");
ALTER TABLE ONLY public.answers
    ADD CONSTRAINT answers_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.browser_tokens
    ADD CONSTRAINT browser_tokens_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.collected
    ADD CONSTRAINT collected_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.erasures
    ADD CONSTRAINT erasures_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_instance_fkey FOREIGN KEY (instance) REFERENCES public.instances(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.list_items
    ADD CONSTRAINT list_items_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.state_parts
    ADD CONSTRAINT state_parts_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
