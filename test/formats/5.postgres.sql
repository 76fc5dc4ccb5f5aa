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
    conversation_id text,
    "position" integer NOT NULL,
    list text NOT NULL,
    item text NOT NULL,
    due_at bigint,
    recurrence text,
    shared integer DEFAULT 0 NOT NULL,
    set_by text
);
CREATE TABLE public.memories (
    speaker text NOT NULL,
    "position" integer NOT NULL,
    conversation_id text NOT NULL,
    in_group integer NOT NULL,
    at bigint NOT NULL,
    fact text NOT NULL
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
INSERT INTO public.answers VALUES ('staffed', '["bubble","hello"]', '{"bubbleId":"b_6","cursor":207}');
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
INSERT INTO public.audit VALUES (23, 1801656000000, 'staffed', '{"kind":"grant","turn_id":"t_1","speaker":"Cy","call_id":"c_1_1","skill_id":"reminders.add_item","arguments_hash":"00f81d3d3c46835cad03be45e8c922076561a2f37a408b94fc11950036a6255a","policy":"allow"}', '19e857fa45ff37765038c2259a1b2f31b0db278ed2df037a3746f46332bc8255');
INSERT INTO public.audit VALUES (24, 1801656000000, 'staffed', '{"kind":"outcome","turn_id":"t_1","speaker":"Cy","call_id":"c_1_1","skill_id":"reminders.add_item","arguments_hash":"00f81d3d3c46835cad03be45e8c922076561a2f37a408b94fc11950036a6255a","status":"success"}', '454f0d3793180a654fceac65468388cd2c8762606131d0a19f9e95662de63cc3');
INSERT INTO public.audit VALUES (25, 1801656000000, 'staffed', '{"kind":"grant","turn_id":"t_2","speaker":"Cy","call_id":"c_2_1","skill_id":"memory.remember","arguments_hash":"d6696ce6d38aa509e6c64f318db7ff2d0f0fc8b4a9e05ff2fe9ae656714c12ff","policy":"allow"}', '13c4987b5934cd6aedcb06e7c2c00c9a1aa7efda5651e86dae27a036f8dfeb3b');
INSERT INTO public.audit VALUES (26, 1801656000000, 'staffed', '{"kind":"outcome","turn_id":"t_2","speaker":"Cy","call_id":"c_2_1","skill_id":"memory.remember","arguments_hash":"d6696ce6d38aa509e6c64f318db7ff2d0f0fc8b4a9e05ff2fe9ae656714c12ff","status":"success"}', '2e9d08a8584982ca09f3fe3c6e7928e73a2330a1bbe29bd0b54f769a73c82c5c');
INSERT INTO public.browser_tokens VALUES ('810171d525c3b198c2e72a5f2e9df3cac31ae0210b884603a601f4d679102332', 'kept', 1801659600000, '{"speaker":"Ana","byAdmin":true,"firstToken":{"bubblesSent":6,"openTurn":"t_3"}}');
INSERT INTO public.collected VALUES ('edge:default:thread', 'k4Y2ieben00bOlAuGwBpIoEjf9usI2U68DMkf2vNbj8', '["Added \"jam\" to the shopping list."]');
INSERT INTO public.conversations VALUES ('kept', 1, 1801656000000, '{"memory":{"bubblesSent":6,"reflections":[],"inDoubt":[],"reflexSaid":[{"turnId":"t_3","text":"just a sec"}],"timezone":"Europe/Oslo","soleSpeaker":"1b7063271cd6ff1115c0700f44d22930","seen":["reminders.add_item"],"tokenSpeakers":["1b7063271cd6ff1115c0700f44d22930"],"firstToken":{"bubblesSent":6,"openTurn":"t_3"}},"reflex":{"sequence":3,"marks":[],"tasks":[{"turnId":"t_3","speaker":"Ana","since":1801656000000,"pace":"none","messages":[{"id":"ca432400-9045-4cee-9c0c-0037d10fa8c7","sequence":3,"speaker":"Ana","speaker_name":"Ana","text":"clear my shopping list"}],"taken":1,"interruptions":[],"holds":{"pause":null,"interrupt":null},"work":[],"cancelledWorkUnits":0,"stopped":null,"awaitingApproval":true,"reacted":true,"fillerAt":null,"answering":true}],"questions":[{"speaker":"Ana","at":1801656000000,"last":true}],"reactionsGiven":{"request":3},"answered":{"speaker":"Ana","at":1801656000000}},"turn":{"state":"awaiting_approval","plan":1,"recoveries":0,"takeovers":0,"parked":true,"workedMs":0,"calls":{"all":[{"wire":{"id":"callcfa21","toolId":"reminders.clear_list","arguments":"{\"list\":\"shopping\"}","source":"0.0"},"skillId":"reminders.clear_list","write":true,"arguments":{"list":"shopping"},"id":"c_3_1","conversationId":"kept","plan":1,"state":"planned"}],"closed":0},"approval":{"callId":"c_3_1","skillId":"reminders.clear_list","arguments":{"list":"shopping"},"policy":"confirm","inDoubt":false,"action":"clear the shopping list","language":"en","timeoutMs":900000,"id":"9a12fe40-be3c-4879-81ea-02a3f200ca44","askedAt":1801656000000,"bubbleId":"b_6","state":"pending","expiresAt":1801656900000},"outbox":{"pace":"none","unsent":[],"ending":null,"last":null},"withdrawn":[],"usage":{"model_calls":0}}}', '[{"kind":"message","turnId":"t_1","name":"Ana","text":"put figs on my shopping list","reactions":["one sec"]},{"kind":"calls","turnId":"t_1","calls":[{"id":"c_1_1","wire":{"id":"call93e0e","toolId":"reminders.add_item","arguments":"{\"item\":\"figs\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"figs\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_1","id":"b_2","text":"Added \"figs\" to the shopping list.","heard":true},{"kind":"message","turnId":"t_2","name":"Ana","text":"remind me to water the ferns every Sunday at 9am","reactions":["one moment"]},{"kind":"calls","turnId":"t_2","calls":[{"id":"c_2_1","wire":{"id":"call6dcc6","toolId":"reminders.add_item","arguments":"{\"item\":\"water the ferns\",\"when\":\"every Sunday at 9am\"}","source":"0.0"},"result":{"status":"success","summary":"Reminder set: \"water the ferns\" on Sunday 7 February at 09:00, then every Sunday."}}]},{"kind":"bubble","turnId":"t_2","id":"b_4","text":"Reminder set: \"water the ferns\" on Sunday 7 February at 09:00, then every Sunday.","heard":true},{"kind":"message","turnId":"t_3","name":"Ana","text":"clear my shopping list"},{"kind":"bubble","turnId":"t_3","id":"b_6","text":"OK to clear the shopping list?","heard":true}]');
INSERT INTO public.conversations VALUES ('edge:default:thread', 0, 1801656000000, '{"memory":{"bubblesSent":1,"reflections":[],"inDoubt":[],"reflexSaid":[],"sent":[{"hash":"nmm7hNqdA_d8","letters":"oJX_S5LUe73i","reflex":false,"until":1801656060000}],"soleSpeaker":"874a9ce4bb0656443f0b300786d8880a","seen":["reminders.add_item"]},"reflex":{"sequence":1,"marks":[],"tasks":[],"questions":[],"reactionsGiven":{},"answered":{"speaker":"guest","at":1801656000000}},"turn":null}', '[{"kind":"message","turnId":"t_1","name":"guest","text":"put jam on my shopping list"},{"kind":"calls","turnId":"t_1","calls":[{"id":"c_1_1","wire":{"id":"callbaf9d","toolId":"reminders.add_item","arguments":"{\"item\":\"jam\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"jam\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_1","id":"b_1","text":"Added \"jam\" to the shopping list.","heard":true}]');
INSERT INTO public.conversations VALUES ('staffed', 1, 1801656000000, '{"memory":{"bubblesSent":6,"reflections":[],"inDoubt":[],"reflexSaid":[{"turnId":"t_3","text":"oh, that''s great!"}],"soleSpeaker":"a62b1d2145e7d418f4d98f33b260c962","seen":["reminders.add_item","memory.remember"]},"reflex":{"sequence":3,"marks":[],"tasks":[],"questions":[],"reactionsGiven":{"request":1,"good_news":1},"answered":{"speaker":"Cy","at":1801656000000},"aside":[{"turnId":"t_3","speaker":"Cy","since":1801656000000,"pace":"none","messages":[{"id":"9ff9a0db-9b7a-4a25-bcf4-f03f67da29a3","sequence":3,"speaker":"Cy","speaker_name":"Cy","text":"forget that I like figs"}],"taken":1,"interruptions":[],"holds":{"pause":null,"interrupt":null},"work":[],"cancelledWorkUnits":0,"stopped":null,"awaitingApproval":true,"reacted":true,"fillerAt":null,"answering":true,"underReview":true}],"withStaff":true},"turn":null,"aside":[{"state":"awaiting_approval","plan":1,"recoveries":0,"takeovers":0,"workedMs":0,"calls":{"all":[{"wire":{"id":"call02248","toolId":"memory.forget","arguments":"{\"fact\":\"I like figs\"}","source":"0.0"},"skillId":"memory.forget","write":true,"arguments":{"fact":"I like figs"},"reviewed":true,"id":"c_3_1","conversationId":"staffed","plan":1,"state":"planned"}],"closed":0},"approval":{"callId":"c_3_1","skillId":"memory.forget","arguments":{"fact":"I like figs"},"policy":"review","inDoubt":false,"action":"forget \"I like figs\"","language":"en","timeoutMs":900000,"id":"47931026-d00e-4570-8c98-6b781abc2af8","askedAt":1801656000000,"bubbleId":"b_5","state":"pending","expiresAt":1801656900000},"outbox":{"pace":"none","unsent":[],"ending":null,"last":null},"withdrawn":[],"usage":{"model_calls":0}}]}', '[{"kind":"message","turnId":"t_1","name":"Cy","text":"put kites on the family list","reactions":["one sec"]},{"kind":"calls","turnId":"t_1","calls":[{"id":"c_1_1","wire":{"id":"calla5440","toolId":"reminders.add_item","arguments":"{\"item\":\"kites\",\"list\":\"family\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"kites\" to the family list."}}]},{"kind":"bubble","turnId":"t_1","id":"b_2","text":"Added \"kites\" to the family list.","heard":true},{"kind":"message","turnId":"t_2","name":"Cy","text":"remember that I like figs"},{"kind":"calls","turnId":"t_2","calls":[{"id":"c_2_1","wire":{"id":"call43132","toolId":"memory.remember","arguments":"{\"fact\":\"I like figs\"}","source":"0.0"},"result":{"status":"success","summary":"I''ll remember that: \"I like figs\"."},"personal":true}]},{"kind":"bubble","turnId":"t_2","id":"b_3","text":"I''ll remember that: \"I like figs\".","heard":true},{"kind":"message","turnId":"t_3","name":"Cy","text":"forget that I like figs"},{"kind":"bubble","turnId":"t_3","id":"b_5","text":"I need approval before I can forget \"I like figs\". I''ve asked, and I''ll tell you as soon as I hear.","heard":true},{"kind":"note","turnId":null,"text":"Staff took the conversation over here. Do not act on what came before unless they ask again.","sequence":3},{"kind":"bubble","turnId":null,"id":"b_6","text":"Sam here.","heard":true,"author":"Sam"}]');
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
INSERT INTO public.events VALUES (15, 'kept', 1801656000000, 'input', '{"type":"message","id":"737cd443-59a3-4659-835a-a84e1af7ceaf","speaker":"Ana","text":"remind me to water the ferns every Sunday at 9am","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (16, 'kept', 1801656000000, 'message', '{"id":"737cd443-59a3-4659-835a-a84e1af7ceaf","speaker":"Ana","text":"remind me to water the ferns every Sunday at 9am"}');
INSERT INTO public.events VALUES (17, 'kept', 1801656000000, 'receipt', '{"receipt":{"sequence":2,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (18, 'kept', 1801656000000, 'bubble', '{"bubble_id":"b_3","turn_id":"t_2","text":"one moment","kind":"reflex"}');
INSERT INTO public.events VALUES (19, 'kept', 1801656000000, 'turn', '{"turn_id":"t_2","message_ids":["737cd443-59a3-4659-835a-a84e1af7ceaf"],"state":"working"}');
INSERT INTO public.events VALUES (20, 'kept', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (21, 'kept', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_2_1"}}');
INSERT INTO public.events VALUES (22, 'kept', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (23, 'kept', 1801656000000, 'skill', '{"turn_id":"t_2","call_id":"c_2_1","skill_id":"reminders.add_item","status":"success","summary":"Reminder set: \"water the ferns\" on Sunday 7 February at 09:00, then every Sunday.","details":{"item":"water the ferns","list":"reminders","due_at":"2027-02-07T08:00:00.000Z","timezone":"Europe/Oslo","recurrence":{"every":1,"unit":"week","weekdays":[7],"start":"2027-02-07T09:00:00","zone":"Europe/Oslo"}}}');
INSERT INTO public.events VALUES (24, 'kept', 1801656000000, 'bubble', '{"bubble_id":"b_4","turn_id":"t_2","text":"Reminder set: \"water the ferns\" on Sunday 7 February at 09:00, then every Sunday.","kind":"reply"}');
INSERT INTO public.events VALUES (25, 'kept', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (26, 'kept', 1801656000000, 'turn', '{"turn_id":"t_2","message_ids":["737cd443-59a3-4659-835a-a84e1af7ceaf"],"state":"completed","usage":{"model_calls":0}}');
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
INSERT INTO public.events VALUES (41, 'kept', 1801656000000, 'input', '{"type":"message","id":"ca432400-9045-4cee-9c0c-0037d10fa8c7","speaker":"Ana","text":"clear my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (42, 'kept', 1801656000000, 'message', '{"id":"ca432400-9045-4cee-9c0c-0037d10fa8c7","speaker":"Ana","text":"clear my shopping list"}');
INSERT INTO public.events VALUES (43, 'kept', 1801656000000, 'receipt', '{"receipt":{"sequence":3,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (44, 'kept', 1801656000000, 'bubble', '{"bubble_id":"b_5","turn_id":"t_3","text":"just a sec","kind":"reflex"}');
INSERT INTO public.events VALUES (45, 'kept', 1801656000000, 'turn', '{"turn_id":"t_3","message_ids":["ca432400-9045-4cee-9c0c-0037d10fa8c7"],"state":"working"}');
INSERT INTO public.events VALUES (46, 'kept', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (47, 'kept', 1801656000000, 'bubble', '{"bubble_id":"b_6","turn_id":"t_3","text":"OK to clear the shopping list?","kind":"notice"}');
INSERT INTO public.events VALUES (48, 'kept', 1801656000000, 'input', '{"type":"bubble_sent","question":true}');
INSERT INTO public.events VALUES (49, 'kept', 1801656000000, 'approval', '{"approval_id":"9a12fe40-be3c-4879-81ea-02a3f200ca44","turn_id":"t_3","speaker":"Ana","skill_id":"reminders.clear_list","arguments":{"list":"shopping"},"policy":"confirm","expires_at":"2027-02-03T12:15:00.000Z","state":"pending"}');
INSERT INTO public.events VALUES (50, 'kept', 1801656000000, 'input', '{"type":"approval","pending":true}');
INSERT INTO public.events VALUES (51, 'kept', 1801656000000, 'turn', '{"turn_id":"t_3","message_ids":["ca432400-9045-4cee-9c0c-0037d10fa8c7"],"state":"awaiting_approval"}');
INSERT INTO public.events VALUES (66, 'long', 1801656000000, 'input', '{"type":"message","id":"217a3e9d-94a9-4f66-a887-7ce8640868f5","speaker":"Bo","text":"put nut 2 on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (67, 'long', 1801656000000, 'message', '{"id":"217a3e9d-94a9-4f66-a887-7ce8640868f5","speaker":"Bo","text":"put nut 2 on my shopping list"}');
INSERT INTO public.events VALUES (68, 'long', 1801656000000, 'receipt', '{"receipt":{"sequence":2,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (69, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_3","turn_id":"t_2","text":"one moment","kind":"reflex"}');
INSERT INTO public.events VALUES (70, 'long', 1801656000000, 'turn', '{"turn_id":"t_2","message_ids":["217a3e9d-94a9-4f66-a887-7ce8640868f5"],"state":"working"}');
INSERT INTO public.events VALUES (71, 'long', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (72, 'long', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_2_1"}}');
INSERT INTO public.events VALUES (73, 'long', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (74, 'long', 1801656000000, 'skill', '{"turn_id":"t_2","call_id":"c_2_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"nut 2\" to the shopping list.","details":{"item":"nut 2","list":"shopping"}}');
INSERT INTO public.events VALUES (75, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_4","turn_id":"t_2","text":"Added \"nut 2\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (76, 'long', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (77, 'long', 1801656000000, 'turn', '{"turn_id":"t_2","message_ids":["217a3e9d-94a9-4f66-a887-7ce8640868f5"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (78, 'long', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (92, 'long', 1801656000000, 'input', '{"type":"message","id":"20c84cdc-7005-449e-ab3c-e619550cc303","speaker":"Bo","text":"put nut 4 on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (93, 'long', 1801656000000, 'message', '{"id":"20c84cdc-7005-449e-ab3c-e619550cc303","speaker":"Bo","text":"put nut 4 on my shopping list"}');
INSERT INTO public.events VALUES (94, 'long', 1801656000000, 'receipt', '{"receipt":{"sequence":4,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (95, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_7","turn_id":"t_4","text":"just a moment","kind":"reflex"}');
INSERT INTO public.events VALUES (96, 'long', 1801656000000, 'turn', '{"turn_id":"t_4","message_ids":["20c84cdc-7005-449e-ab3c-e619550cc303"],"state":"working"}');
INSERT INTO public.events VALUES (97, 'long', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (98, 'long', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_4_1"}}');
INSERT INTO public.events VALUES (99, 'long', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (100, 'long', 1801656000000, 'skill', '{"turn_id":"t_4","call_id":"c_4_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"nut 4\" to the shopping list.","details":{"item":"nut 4","list":"shopping"}}');
INSERT INTO public.events VALUES (101, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_8","turn_id":"t_4","text":"Added \"nut 4\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (102, 'long', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (103, 'long', 1801656000000, 'turn', '{"turn_id":"t_4","message_ids":["20c84cdc-7005-449e-ab3c-e619550cc303"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (104, 'long', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (105, 'long', 1801656000000, 'input', '{"type":"message","id":"b78b0f35-41b4-475c-bf99-f1ea1a867f5c","speaker":"Bo","text":"put nut 5 on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (106, 'long', 1801656000000, 'message', '{"id":"b78b0f35-41b4-475c-bf99-f1ea1a867f5c","speaker":"Bo","text":"put nut 5 on my shopping list"}');
INSERT INTO public.events VALUES (107, 'long', 1801656000000, 'receipt', '{"receipt":{"sequence":5,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (108, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_9","turn_id":"t_5","text":"one sec","kind":"reflex"}');
INSERT INTO public.events VALUES (109, 'long', 1801656000000, 'turn', '{"turn_id":"t_5","message_ids":["b78b0f35-41b4-475c-bf99-f1ea1a867f5c"],"state":"working"}');
INSERT INTO public.events VALUES (110, 'long', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (111, 'long', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_5_1"}}');
INSERT INTO public.events VALUES (112, 'long', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (113, 'long', 1801656000000, 'skill', '{"turn_id":"t_5","call_id":"c_5_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"nut 5\" to the shopping list.","details":{"item":"nut 5","list":"shopping"}}');
INSERT INTO public.events VALUES (114, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_10","turn_id":"t_5","text":"Added \"nut 5\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (115, 'long', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (116, 'long', 1801656000000, 'turn', '{"turn_id":"t_5","message_ids":["b78b0f35-41b4-475c-bf99-f1ea1a867f5c"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (117, 'long', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (131, 'long', 1801656000000, 'input', '{"type":"message","id":"25ab1e12-b5ff-4887-b483-fb26ba040be7","speaker":"Bo","text":"put nut 7 on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (132, 'long', 1801656000000, 'message', '{"id":"25ab1e12-b5ff-4887-b483-fb26ba040be7","speaker":"Bo","text":"put nut 7 on my shopping list"}');
INSERT INTO public.events VALUES (133, 'long', 1801656000000, 'receipt', '{"receipt":{"sequence":7,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (134, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_13","turn_id":"t_7","text":"just a sec","kind":"reflex"}');
INSERT INTO public.events VALUES (135, 'long', 1801656000000, 'turn', '{"turn_id":"t_7","message_ids":["25ab1e12-b5ff-4887-b483-fb26ba040be7"],"state":"working"}');
INSERT INTO public.events VALUES (136, 'long', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (137, 'long', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_7_1"}}');
INSERT INTO public.events VALUES (138, 'long', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (52, 'long', 1801656000000, 'input', '{"type":"limits","limits":{"queueDepth":32,"fillerAfterMs":600000,"progressEveryMs":8000,"reactions":"all","pauseTimeoutMs":600000,"falseInterruptMs":2000}}');
INSERT INTO public.events VALUES (53, 'long', 1801656000000, 'input', '{"type":"message","id":"83cecdba-906c-4e1e-81c8-ff4288a66ca2","speaker":"Bo","text":"put nut 1 on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (54, 'long', 1801656000000, 'message', '{"id":"83cecdba-906c-4e1e-81c8-ff4288a66ca2","speaker":"Bo","text":"put nut 1 on my shopping list"}');
INSERT INTO public.events VALUES (55, 'long', 1801656000000, 'receipt', '{"receipt":{"sequence":1,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (56, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_1","turn_id":"t_1","text":"one sec","kind":"reflex"}');
INSERT INTO public.events VALUES (57, 'long', 1801656000000, 'turn', '{"turn_id":"t_1","message_ids":["83cecdba-906c-4e1e-81c8-ff4288a66ca2"],"state":"working"}');
INSERT INTO public.events VALUES (58, 'long', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (59, 'long', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_1_1"}}');
INSERT INTO public.events VALUES (60, 'long', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (61, 'long', 1801656000000, 'skill', '{"turn_id":"t_1","call_id":"c_1_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"nut 1\" to the shopping list.","details":{"item":"nut 1","list":"shopping"}}');
INSERT INTO public.events VALUES (62, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_2","turn_id":"t_1","text":"Added \"nut 1\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (63, 'long', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (64, 'long', 1801656000000, 'turn', '{"turn_id":"t_1","message_ids":["83cecdba-906c-4e1e-81c8-ff4288a66ca2"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (65, 'long', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (79, 'long', 1801656000000, 'input', '{"type":"message","id":"a0ab97e5-892a-48c2-baa8-44c3a541f9d4","speaker":"Bo","text":"put nut 3 on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (80, 'long', 1801656000000, 'message', '{"id":"a0ab97e5-892a-48c2-baa8-44c3a541f9d4","speaker":"Bo","text":"put nut 3 on my shopping list"}');
INSERT INTO public.events VALUES (81, 'long', 1801656000000, 'receipt', '{"receipt":{"sequence":3,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (82, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_5","turn_id":"t_3","text":"just a sec","kind":"reflex"}');
INSERT INTO public.events VALUES (83, 'long', 1801656000000, 'turn', '{"turn_id":"t_3","message_ids":["a0ab97e5-892a-48c2-baa8-44c3a541f9d4"],"state":"working"}');
INSERT INTO public.events VALUES (84, 'long', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (85, 'long', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_3_1"}}');
INSERT INTO public.events VALUES (86, 'long', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (87, 'long', 1801656000000, 'skill', '{"turn_id":"t_3","call_id":"c_3_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"nut 3\" to the shopping list.","details":{"item":"nut 3","list":"shopping"}}');
INSERT INTO public.events VALUES (88, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_6","turn_id":"t_3","text":"Added \"nut 3\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (89, 'long', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (90, 'long', 1801656000000, 'turn', '{"turn_id":"t_3","message_ids":["a0ab97e5-892a-48c2-baa8-44c3a541f9d4"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (91, 'long', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (118, 'long', 1801656000000, 'input', '{"type":"message","id":"aff0ff6b-64e7-4ec6-921c-4c7c29849059","speaker":"Bo","text":"put nut 6 on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (119, 'long', 1801656000000, 'message', '{"id":"aff0ff6b-64e7-4ec6-921c-4c7c29849059","speaker":"Bo","text":"put nut 6 on my shopping list"}');
INSERT INTO public.events VALUES (120, 'long', 1801656000000, 'receipt', '{"receipt":{"sequence":6,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (121, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_11","turn_id":"t_6","text":"one moment","kind":"reflex"}');
INSERT INTO public.events VALUES (122, 'long', 1801656000000, 'turn', '{"turn_id":"t_6","message_ids":["aff0ff6b-64e7-4ec6-921c-4c7c29849059"],"state":"working"}');
INSERT INTO public.events VALUES (123, 'long', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (124, 'long', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_6_1"}}');
INSERT INTO public.events VALUES (125, 'long', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (126, 'long', 1801656000000, 'skill', '{"turn_id":"t_6","call_id":"c_6_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"nut 6\" to the shopping list.","details":{"item":"nut 6","list":"shopping"}}');
INSERT INTO public.events VALUES (127, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_12","turn_id":"t_6","text":"Added \"nut 6\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (128, 'long', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (129, 'long', 1801656000000, 'turn', '{"turn_id":"t_6","message_ids":["aff0ff6b-64e7-4ec6-921c-4c7c29849059"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (130, 'long', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (168, 'staffed', 1801656000000, 'input', '{"type":"limits","limits":{"queueDepth":32,"fillerAfterMs":600000,"progressEveryMs":8000,"reactions":"all","pauseTimeoutMs":600000,"falseInterruptMs":2000}}');
INSERT INTO public.events VALUES (169, 'staffed', 1801656000000, 'input', '{"type":"message","id":"4451a3a6-bc71-4f0a-ae86-d67b5df86a3c","speaker":"Cy","text":"put kites on the family list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (170, 'staffed', 1801656000000, 'message', '{"id":"4451a3a6-bc71-4f0a-ae86-d67b5df86a3c","speaker":"Cy","text":"put kites on the family list"}');
INSERT INTO public.events VALUES (171, 'staffed', 1801656000000, 'receipt', '{"receipt":{"sequence":1,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (172, 'staffed', 1801656000000, 'bubble', '{"bubble_id":"b_1","turn_id":"t_1","text":"one sec","kind":"reflex"}');
INSERT INTO public.events VALUES (173, 'staffed', 1801656000000, 'turn', '{"turn_id":"t_1","message_ids":["4451a3a6-bc71-4f0a-ae86-d67b5df86a3c"],"state":"working"}');
INSERT INTO public.events VALUES (174, 'staffed', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (175, 'staffed', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_1_1"}}');
INSERT INTO public.events VALUES (176, 'staffed', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (139, 'long', 1801656000000, 'skill', '{"turn_id":"t_7","call_id":"c_7_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"nut 7\" to the shopping list.","details":{"item":"nut 7","list":"shopping"}}');
INSERT INTO public.events VALUES (140, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_14","turn_id":"t_7","text":"Added \"nut 7\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (141, 'long', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (142, 'long', 1801656000000, 'turn', '{"turn_id":"t_7","message_ids":["25ab1e12-b5ff-4887-b483-fb26ba040be7"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (143, 'long', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (144, 'long', 1801656000000, 'input', '{"type":"message","id":"ad0fbe70-54cb-4d97-89d0-b9b6cf0e59a1","speaker":"Bo","text":"put nut 8 on my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (145, 'long', 1801656000000, 'message', '{"id":"ad0fbe70-54cb-4d97-89d0-b9b6cf0e59a1","speaker":"Bo","text":"put nut 8 on my shopping list"}');
INSERT INTO public.events VALUES (146, 'long', 1801656000000, 'receipt', '{"receipt":{"sequence":8,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (147, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_15","turn_id":"t_8","text":"just a moment","kind":"reflex"}');
INSERT INTO public.events VALUES (148, 'long', 1801656000000, 'turn', '{"turn_id":"t_8","message_ids":["ad0fbe70-54cb-4d97-89d0-b9b6cf0e59a1"],"state":"working"}');
INSERT INTO public.events VALUES (149, 'long', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (150, 'long', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_8_1"}}');
INSERT INTO public.events VALUES (151, 'long', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (152, 'long', 1801656000000, 'skill', '{"turn_id":"t_8","call_id":"c_8_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"nut 8\" to the shopping list.","details":{"item":"nut 8","list":"shopping"}}');
INSERT INTO public.events VALUES (153, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_16","turn_id":"t_8","text":"Added \"nut 8\" to the shopping list.","kind":"reply"}');
INSERT INTO public.events VALUES (154, 'long', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (155, 'long', 1801656000000, 'turn', '{"turn_id":"t_8","message_ids":["ad0fbe70-54cb-4d97-89d0-b9b6cf0e59a1"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (156, 'long', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (157, 'long', 1801656000000, 'input', '{"type":"message","id":"7278b0db-5d9a-46ab-abff-49d69f031a4e","speaker":"Bo","text":"clear my shopping list","reading":{"control":"message","tone":"request","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (158, 'long', 1801656000000, 'message', '{"id":"7278b0db-5d9a-46ab-abff-49d69f031a4e","speaker":"Bo","text":"clear my shopping list"}');
INSERT INTO public.events VALUES (159, 'long', 1801656000000, 'receipt', '{"receipt":{"sequence":9,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (160, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_17","turn_id":"t_9","text":"one sec","kind":"reflex"}');
INSERT INTO public.events VALUES (161, 'long', 1801656000000, 'turn', '{"turn_id":"t_9","message_ids":["7278b0db-5d9a-46ab-abff-49d69f031a4e"],"state":"working"}');
INSERT INTO public.events VALUES (162, 'long', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (163, 'long', 1801656000000, 'bubble', '{"bubble_id":"b_18","turn_id":"t_9","text":"OK to clear the shopping list?","kind":"notice"}');
INSERT INTO public.events VALUES (164, 'long', 1801656000000, 'input', '{"type":"bubble_sent","question":true}');
INSERT INTO public.events VALUES (165, 'long', 1801656000000, 'approval', '{"approval_id":"79ac3bc8-d780-4705-a1dd-55feffccf9b1","turn_id":"t_9","speaker":"Bo","skill_id":"reminders.clear_list","arguments":{"list":"shopping"},"policy":"confirm","expires_at":"2027-02-03T12:15:00.000Z","state":"pending"}');
INSERT INTO public.events VALUES (166, 'long', 1801656000000, 'input', '{"type":"approval","pending":true}');
INSERT INTO public.events VALUES (167, 'long', 1801656000000, 'turn', '{"turn_id":"t_9","message_ids":["7278b0db-5d9a-46ab-abff-49d69f031a4e"],"state":"awaiting_approval"}');
INSERT INTO public.events VALUES (194, 'staffed', 1801656000000, 'input', '{"type":"message","id":"9ff9a0db-9b7a-4a25-bcf4-f03f67da29a3","speaker":"Cy","text":"forget that I like figs","reading":{"control":"message","tone":"good_news","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (195, 'staffed', 1801656000000, 'message', '{"id":"9ff9a0db-9b7a-4a25-bcf4-f03f67da29a3","speaker":"Cy","text":"forget that I like figs"}');
INSERT INTO public.events VALUES (196, 'staffed', 1801656000000, 'receipt', '{"receipt":{"sequence":3,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (197, 'staffed', 1801656000000, 'bubble', '{"bubble_id":"b_4","turn_id":"t_3","text":"oh, that''s great!","kind":"reflex"}');
INSERT INTO public.events VALUES (198, 'staffed', 1801656000000, 'turn', '{"turn_id":"t_3","message_ids":["9ff9a0db-9b7a-4a25-bcf4-f03f67da29a3"],"state":"working"}');
INSERT INTO public.events VALUES (199, 'staffed', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (200, 'staffed', 1801656000000, 'bubble', '{"bubble_id":"b_5","turn_id":"t_3","text":"I need approval before I can forget \"I like figs\". I''ve asked, and I''ll tell you as soon as I hear.","kind":"notice"}');
INSERT INTO public.events VALUES (201, 'staffed', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (202, 'staffed', 1801656000000, 'approval', '{"approval_id":"47931026-d00e-4570-8c98-6b781abc2af8","turn_id":"t_3","speaker":"Cy","skill_id":"memory.forget","arguments":{"fact":"I like figs"},"policy":"review","expires_at":"2027-02-03T12:15:00.000Z","state":"pending"}');
INSERT INTO public.events VALUES (203, 'staffed', 1801656000000, 'input', '{"type":"approval","pending":true,"review":true}');
INSERT INTO public.events VALUES (204, 'staffed', 1801656000000, 'turn', '{"turn_id":"t_3","message_ids":["9ff9a0db-9b7a-4a25-bcf4-f03f67da29a3"],"state":"awaiting_approval"}');
INSERT INTO public.events VALUES (205, 'staffed', 1801656000000, 'handover', '{"to":"staff"}');
INSERT INTO public.events VALUES (206, 'staffed', 1801656000000, 'input', '{"type":"set_aside"}');
INSERT INTO public.events VALUES (207, 'staffed', 1801656000000, 'input', '{"type":"handover","to":"staff"}');
INSERT INTO public.events VALUES (208, 'staffed', 1801656000000, 'bubble', '{"bubble_id":"b_6","turn_id":null,"text":"Sam here.","kind":"notice","author":"Sam"}');
INSERT INTO public.events VALUES (177, 'staffed', 1801656000000, 'skill', '{"turn_id":"t_1","call_id":"c_1_1","skill_id":"reminders.add_item","status":"success","summary":"Added \"kites\" to the family list.","details":{"item":"kites","list":"family"}}');
INSERT INTO public.events VALUES (178, 'staffed', 1801656000000, 'bubble', '{"bubble_id":"b_2","turn_id":"t_1","text":"Added \"kites\" to the family list.","kind":"reply"}');
INSERT INTO public.events VALUES (179, 'staffed', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (180, 'staffed', 1801656000000, 'turn', '{"turn_id":"t_1","message_ids":["4451a3a6-bc71-4f0a-ae86-d67b5df86a3c"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (181, 'staffed', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.events VALUES (182, 'staffed', 1801656000000, 'input', '{"type":"message","id":"4e8e488c-8960-4c5e-9f92-5881d2d45c02","speaker":"Cy","text":"remember that I like figs","reading":{"control":"message","tone":"neutral","agrees":false,"named":false},"pace":"none"}');
INSERT INTO public.events VALUES (183, 'staffed', 1801656000000, 'message', '{"id":"4e8e488c-8960-4c5e-9f92-5881d2d45c02","speaker":"Cy","text":"remember that I like figs"}');
INSERT INTO public.events VALUES (184, 'staffed', 1801656000000, 'receipt', '{"receipt":{"sequence":2,"event":"message","read_as":"message","disposition":"accepted","actions":["acknowledge","forward_to_reasoner"],"queued":1,"cancelled_work_units":0,"authority":"none"}}');
INSERT INTO public.events VALUES (185, 'staffed', 1801656000000, 'turn', '{"turn_id":"t_2","message_ids":["4e8e488c-8960-4c5e-9f92-5881d2d45c02"],"state":"working"}');
INSERT INTO public.events VALUES (186, 'staffed', 1801656000000, 'input', '{"type":"handoff_taken"}');
INSERT INTO public.events VALUES (187, 'staffed', 1801656000000, 'input', '{"type":"work_started","unit":{"id":1,"kind":"skill","label":"c_2_1"}}');
INSERT INTO public.events VALUES (188, 'staffed', 1801656000000, 'input', '{"type":"work_finished","id":1}');
INSERT INTO public.events VALUES (189, 'staffed', 1801656000000, 'skill', '{"turn_id":"t_2","call_id":"c_2_1","skill_id":"memory.remember","status":"success","summary":"I''ll remember that: \"I like figs\".","details":{"fact":"I like figs"}}');
INSERT INTO public.events VALUES (190, 'staffed', 1801656000000, 'bubble', '{"bubble_id":"b_3","turn_id":"t_2","text":"I''ll remember that: \"I like figs\".","kind":"reply"}');
INSERT INTO public.events VALUES (191, 'staffed', 1801656000000, 'input', '{"type":"bubble_sent","question":false}');
INSERT INTO public.events VALUES (192, 'staffed', 1801656000000, 'turn', '{"turn_id":"t_2","message_ids":["4e8e488c-8960-4c5e-9f92-5881d2d45c02"],"state":"completed","usage":{"model_calls":0}}');
INSERT INTO public.events VALUES (193, 'staffed', 1801656000000, 'input', '{"type":"turn_ended"}');
INSERT INTO public.kysely_migration VALUES ('001-conversations', '2026-12-30T07:47:26.525Z');
INSERT INTO public.kysely_migration VALUES ('002-list-items', '2026-12-30T07:47:26.538Z');
INSERT INTO public.kysely_migration VALUES ('003-edge-agents', '2026-12-30T07:47:26.571Z');
INSERT INTO public.kysely_migration VALUES ('004-bookmarks', '2026-12-30T07:47:26.575Z');
INSERT INTO public.kysely_migration VALUES ('005-cluster', '2026-12-30T07:47:26.598Z');
INSERT INTO public.kysely_migration VALUES ('006-slices', '2026-12-30T07:47:26.625Z');
INSERT INTO public.kysely_migration VALUES ('007-outbox', '2026-12-30T07:47:26.673Z');
INSERT INTO public.kysely_migration VALUES ('008-browser-tokens', '2026-12-30T07:47:26.690Z');
INSERT INTO public.kysely_migration VALUES ('009-memories', '2026-12-30T07:47:26.702Z');
INSERT INTO public.kysely_migration VALUES ('009-shared-lists', '2026-12-30T07:47:26.709Z');
INSERT INTO public.kysely_migration VALUES ('010-reminder-speakers', '2026-12-30T07:47:26.710Z');
INSERT INTO public.kysely_migration_lock VALUES ('migration_lock', 0);
INSERT INTO public.list_items VALUES ('f0d88c4c-2d78-4897-ae4c-4abe2d4c476c', 'kept', 1, '"shopping"', '"figs"', NULL, NULL, 0, NULL);
INSERT INTO public.list_items VALUES ('53d5ac2f-da74-4b04-897f-d7568aff2077', 'kept', 2, '"reminders"', '"water the ferns"', 1801987200000, '{"every":1,"unit":"week","weekdays":[7],"start":"2027-02-07T09:00:00","zone":"Europe/Oslo"}', 0, NULL);
INSERT INTO public.list_items VALUES ('d4b198a4-f1da-4afe-bfba-0c99522d8bfb', 'edge:default:thread', 1, '"shopping"', '"jam"', NULL, NULL, 0, NULL);
INSERT INTO public.list_items VALUES ('db6886d0-19ef-4fd5-a988-1ddf26bb88c0', 'long', 1, '"shopping"', '"nut 1"', NULL, NULL, 0, NULL);
INSERT INTO public.list_items VALUES ('9401473e-4055-45f1-86a3-89b73464d468', 'long', 2, '"shopping"', '"nut 2"', NULL, NULL, 0, NULL);
INSERT INTO public.list_items VALUES ('9671075b-5fc9-4244-990a-72fba72ffad6', 'long', 3, '"shopping"', '"nut 3"', NULL, NULL, 0, NULL);
INSERT INTO public.list_items VALUES ('fc5caa5f-27be-4258-9d70-3948a2136826', 'long', 4, '"shopping"', '"nut 4"', NULL, NULL, 0, NULL);
INSERT INTO public.list_items VALUES ('38955c4b-6926-4988-a623-6d6d9f8c2c53', 'long', 5, '"shopping"', '"nut 5"', NULL, NULL, 0, NULL);
INSERT INTO public.list_items VALUES ('ecab1f0e-00f2-4c47-a2e8-a3f65fb56cb9', 'long', 6, '"shopping"', '"nut 6"', NULL, NULL, 0, NULL);
INSERT INTO public.list_items VALUES ('d84a7896-c94f-406c-92ff-c7e172431f4b', 'long', 7, '"shopping"', '"nut 7"', NULL, NULL, 0, NULL);
INSERT INTO public.list_items VALUES ('1249ad1c-61d4-4776-8f5c-8df874545c3c', 'long', 8, '"shopping"', '"nut 8"', NULL, NULL, 0, NULL);
INSERT INTO public.list_items VALUES ('a626b1eb-47bc-481e-924c-f83ee5762bcb', 'staffed', 1, '"family"', '"kites"', NULL, NULL, 1, NULL);
INSERT INTO public.memories VALUES ('"Cy"', 1, 'staffed', 0, 1801656000000, '"I like figs"');
INSERT INTO public.state_parts VALUES ('long', 3, '{"state":{"memory":{"bubblesSent":16,"reflections":[],"inDoubt":[],"reflexSaid":[],"soleSpeaker":"486f1ec4538ccf4eff4a01e5d6908b5b","seen":["reminders.add_item"]},"reflex":{"sequence":8,"marks":[],"tasks":[],"questions":[],"reactionsGiven":{"request":8},"answered":{"speaker":"Bo","at":1801656000000}},"turn":null},"history":[{"kind":"message","turnId":"t_1","name":"Bo","text":"put nut 1 on my shopping list","reactions":["one sec"]},{"kind":"calls","turnId":"t_1","calls":[{"id":"c_1_1","wire":{"id":"call86b92","toolId":"reminders.add_item","arguments":"{\"item\":\"nut 1\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"nut 1\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_1","id":"b_2","text":"Added \"nut 1\" to the shopping list.","heard":true},{"kind":"message","turnId":"t_2","name":"Bo","text":"put nut 2 on my shopping list","reactions":["one moment"]},{"kind":"calls","turnId":"t_2","calls":[{"id":"c_2_1","wire":{"id":"call36ffe","toolId":"reminders.add_item","arguments":"{\"item\":\"nut 2\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"nut 2\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_2","id":"b_4","text":"Added \"nut 2\" to the shopping list.","heard":true},{"kind":"message","turnId":"t_3","name":"Bo","text":"put nut 3 on my shopping list","reactions":["just a sec"]},{"kind":"calls","turnId":"t_3","calls":[{"id":"c_3_1","wire":{"id":"call4ea60","toolId":"reminders.add_item","arguments":"{\"item\":\"nut 3\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"nut 3\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_3","id":"b_6","text":"Added \"nut 3\" to the shopping list.","heard":true},{"kind":"message","turnId":"t_4","name":"Bo","text":"put nut 4 on my shopping list","reactions":["just a moment"]},{"kind":"calls","turnId":"t_4","calls":[{"id":"c_4_1","wire":{"id":"callb17d3","toolId":"reminders.add_item","arguments":"{\"item\":\"nut 4\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"nut 4\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_4","id":"b_8","text":"Added \"nut 4\" to the shopping list.","heard":true},{"kind":"message","turnId":"t_5","name":"Bo","text":"put nut 5 on my shopping list","reactions":["one sec"]},{"kind":"calls","turnId":"t_5","calls":[{"id":"c_5_1","wire":{"id":"call87de6","toolId":"reminders.add_item","arguments":"{\"item\":\"nut 5\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"nut 5\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_5","id":"b_10","text":"Added \"nut 5\" to the shopping list.","heard":true},{"kind":"message","turnId":"t_6","name":"Bo","text":"put nut 6 on my shopping list","reactions":["one moment"]},{"kind":"calls","turnId":"t_6","calls":[{"id":"c_6_1","wire":{"id":"calldddfd","toolId":"reminders.add_item","arguments":"{\"item\":\"nut 6\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"nut 6\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_6","id":"b_12","text":"Added \"nut 6\" to the shopping list.","heard":true},{"kind":"message","turnId":"t_7","name":"Bo","text":"put nut 7 on my shopping list","reactions":["just a sec"]},{"kind":"calls","turnId":"t_7","calls":[{"id":"c_7_1","wire":{"id":"call6a0ce","toolId":"reminders.add_item","arguments":"{\"item\":\"nut 7\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"nut 7\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_7","id":"b_14","text":"Added \"nut 7\" to the shopping list.","heard":true},{"kind":"message","turnId":"t_8","name":"Bo","text":"put nut 8 on my shopping list","reactions":["just a moment"]},{"kind":"calls","turnId":"t_8","calls":[{"id":"c_8_1","wire":{"id":"call5113b","toolId":"reminders.add_item","arguments":"{\"item\":\"nut 8\",\"list\":\"shopping\"}","source":"0.0"},"result":{"status":"success","summary":"Added \"nut 8\" to the shopping list."}}]},{"kind":"bubble","turnId":"t_8","id":"b_16","text":"Added \"nut 8\" to the shopping list.","heard":true}]}');
INSERT INTO public.state_parts VALUES ('long', 4, '[[["state","memory","bubblesSent"],17],[["state","memory","reflexSaid",0],{"turnId":"t_9","text":"one sec"}],[["state","reflex","sequence"],9],[["state","reflex","tasks",0],{"turnId":"t_9","speaker":"Bo","since":1801656000000,"pace":"none","messages":[{"id":"7278b0db-5d9a-46ab-abff-49d69f031a4e","sequence":9,"speaker":"Bo","speaker_name":"Bo","text":"clear my shopping list"}],"taken":0,"interruptions":[],"holds":{"pause":null,"interrupt":null},"work":[],"cancelledWorkUnits":0,"stopped":null,"awaitingApproval":false,"reacted":true,"fillerAt":null}],[["state","reflex","reactionsGiven","request"],9],[["state","turn"],{"state":"working","plan":1,"recoveries":0,"takeovers":0,"workedMs":0,"calls":{"all":[],"closed":0},"approval":null,"outbox":null,"withdrawn":[],"usage":{"model_calls":0}}]]');
INSERT INTO public.state_parts VALUES ('long', 5, '[[["state","memory","bubblesSent"],18],[["state","reflex","tasks",0,"taken"],1],[["state","reflex","tasks",0,"awaitingApproval"],true],[["state","reflex","tasks",0,"answering"],true],[["state","reflex","questions",0],{"speaker":"Bo","at":1801656000000,"last":true}],[["state","turn","state"],"awaiting_approval"],[["state","turn","calls","all",0],{"wire":{"id":"calld9a6c","toolId":"reminders.clear_list","arguments":"{\"list\":\"shopping\"}","source":"0.0"},"skillId":"reminders.clear_list","write":true,"arguments":{"list":"shopping"},"id":"c_9_1","conversationId":"long","plan":1,"state":"planned"}],[["state","turn","approval"],{"callId":"c_9_1","skillId":"reminders.clear_list","arguments":{"list":"shopping"},"policy":"confirm","inDoubt":false,"action":"clear the shopping list","language":"en","timeoutMs":900000,"id":"79ac3bc8-d780-4705-a1dd-55feffccf9b1","askedAt":1801656000000,"bubbleId":"b_18","state":"pending","expiresAt":1801656900000}],[["state","turn","outbox"],{"pace":"none","unsent":[],"ending":null,"last":null}],[["history",24],{"kind":"message","turnId":"t_9","name":"Bo","text":"clear my shopping list"}],[["history",25],{"kind":"bubble","turnId":"t_9","id":"b_18","text":"OK to clear the shopping list?","heard":true}]]');
INSERT INTO public.state_parts VALUES ('long', 6, '[[["state","turn","parked"],true]]');
SELECT pg_catalog.setval('public.events_cursor_seq', 208, true);
SELECT pg_catalog.setval('public.inbox_id_seq', 1, false);
SELECT pg_catalog.setval('public.instances_id_seq', 1, true);
SELECT pg_catalog.setval('public.leases_number_seq', 4, true);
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
ALTER TABLE ONLY public.memories
    ADD CONSTRAINT memories_key PRIMARY KEY (speaker, "position");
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
CREATE INDEX list_items_shared ON public.list_items USING btree (shared, list);
CREATE INDEX memories_conversation ON public.memories USING btree (conversation_id, speaker, "position");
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
ALTER TABLE ONLY public.memories
    ADD CONSTRAINT memories_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.state_parts
    ADD CONSTRAINT state_parts_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
