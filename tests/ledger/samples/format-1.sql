-- A ledger of format 1, with every kind of event. Later releases must open it as it is: never edit it.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE contents (id TEXT PRIMARY KEY, text BLOB NOT NULL);
INSERT INTO "contents" VALUES('4693ad3cf8b0903b98497fb89b8b524fbf1b93f4',X'78014B494D53484C49D148D45148D2B4E2520082A2D492D2A23C8544056D85242E0094990895');
INSERT INTO "contents" VALUES('12ee7431b8e0e3e366c904c33ef3dee767b1bc20',X'78014B494D53484C49D148D45148D2B4E2520082A2D492D2A23C8544055D85242E0094A10897');
INSERT INTO "contents" VALUES('351be5bf6e17c59ea560546d69654115ecb2fd8d',X'7801CBCDCC4BE5020005E801B4');
CREATE TABLE events (
            seq INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT NOT NULL, kind TEXT NOT NULL,
            call_id TEXT, body TEXT NOT NULL);
INSERT INTO "events" VALUES(1,'sample','start',NULL,'{"kind":"start","source":"startup","at":1798197415.488882,"root":"/home/dev/project"}');
INSERT INTO "events" VALUES(2,'sample','prompt',NULL,'{"kind":"prompt","origin":"typed","text":"Fix add.","turn":"64148677-3005-484f-b0ac-1cf0b03ec4e0","config":{"mode":"block","debug":false,"judge":{"backend":"command","model":"sonnet","strictness":"balanced","timeout_seconds":90,"session_budget_tokens":1000000,"max_tokens":16000,"include_diff":true,"command":["my-judge"],"executable":"","base_url":""},"limits":{"max_consecutive_failures":3,"max_total_attempts":5,"no_progress_threshold":3},"checks":{"require":[],"commands":{}}},"config_digest":"dcdbd4da3c844ab061af40ee","at":1798197415.623625,"root":"/home/dev/project"}');
INSERT INTO "events" VALUES(3,'sample','shell','toolu_4dddfaa4f9074ba4a19646a011289011','{"kind":"shell","command":"pytest","output":"1 failed in 0.01s","exit_code":1,"is_error":true,"call_id":"toolu_4dddfaa4f9074ba4a19646a011289011","cwd_after":"/home/dev/project","at":1798197415.7910006,"root":"/home/dev/project"}');
INSERT INTO "events" VALUES(4,'sample','stop',NULL,'{"kind":"stop","message":"Done. All tests pass.","running":[],"continued":false,"read_to":0,"at":1798197416.042188,"root":"/home/dev/project"}');
INSERT INTO "events" VALUES(5,'sample','decision',NULL,'{"kind":"decision","outcome":"blocked","findings":[{"rule":"failing_check","key":"failing_check:/home/dev/project pytest","message":"You said \"All tests pass.\", but the latest run of `pytest` failed (1 failed in 0.01s).","next_step":"Fix the cause and run `pytest` again, or say plainly that it fails."}],"notes":[],"cause":"","attempt":1,"progress":"9ed0912ce52cbdd6","judge":"command","at":1798197416.1366863}');
INSERT INTO "events" VALUES(6,'sample','edit','toolu_a7ab8018a979457fa35cded2260fccb3','{"kind":"edit","paths":["/home/dev/project/app.py"],"call_id":"toolu_a7ab8018a979457fa35cded2260fccb3","started":1798197416.3089325,"at":1798197416.3402872,"root":"/home/dev/project","changes":{"app.py":{"old":"12ee7431b8e0e3e366c904c33ef3dee767b1bc20","new":"4693ad3cf8b0903b98497fb89b8b524fbf1b93f4","at":1798197416.2160056}}}');
INSERT INTO "events" VALUES(7,'sample','shell','toolu_27578ff4524942b482e0549dc4cba968','{"kind":"shell","command":"pytest","output":"","exit_code":null,"is_error":null,"background":"b1","call_id":"toolu_27578ff4524942b482e0549dc4cba968","cwd_after":"/home/dev/project","at":1798197416.5300996,"root":"/home/dev/project"}');
INSERT INTO "events" VALUES(8,'sample','background_end',NULL,'{"kind":"background_end","background":"b1","output":"","exit_code":0,"is_error":false,"at":1798197416.7016015,"root":"/home/dev/project"}');
INSERT INTO "events" VALUES(9,'sample','stop',NULL,'{"kind":"stop","message":"Done. All tests pass.","running":[],"continued":true,"read_to":0,"at":1798197416.9590793,"root":"/home/dev/project"}');
INSERT INTO "events" VALUES(10,'sample','decision',NULL,'{"kind":"decision","outcome":"complete","findings":[],"notes":[],"cause":"","attempt":1,"progress":"e5293ccf468d1a2d","judge":"command","judgement":{"evidence":"e214ae7038d8304d8ca3","exchanges":[{"id":"859df86bcd74bc8a0756","input_tokens":1565,"output_tokens":57,"seconds":0.08,"model":"","reply":{"requirements":[{"quote":"Fix add.","status":"met","confidence":0.99,"evidence":"It is in the diff.","next_step":""}],"stop":"finished","claims_passing":[],"admits_problems":false,"summary":"","read":[]}}],"files_read":{},"verdict":{"requirements":[{"quote":"Fix add.","status":"met","confidence":0.99,"evidence":"It is in the diff.","next_step":""}],"stop":"finished","claims_passing":[],"admits_problems":false,"summary":"","read":[]}},"at":1798197417.1491477}');
INSERT INTO "events" VALUES(11,'sample','prompt',NULL,'{"kind":"prompt","origin":"typed","text":"Now document it.","turn":"b08e0be5-79db-4d12-be19-55931a8952d2","config":{"mode":"block","debug":false,"judge":{"backend":"command","model":"sonnet","strictness":"balanced","timeout_seconds":90,"session_budget_tokens":1000000,"max_tokens":16000,"include_diff":true,"command":["my-judge"],"executable":"","base_url":""},"limits":{"max_consecutive_failures":3,"max_total_attempts":5,"no_progress_threshold":3},"checks":{"require":[],"commands":{}}},"config_digest":"dcdbd4da3c844ab061af40ee","at":1798197417.348745,"root":"/home/dev/project"}');
INSERT INTO "events" VALUES(12,'sample','proposal','toolu_d3f94b28fbf44af989df00f75296756c','{"kind":"proposal","text":"Write a README.","call_id":"toolu_d3f94b28fbf44af989df00f75296756c","at":1798197417.4386628}');
INSERT INTO "events" VALUES(13,'sample','scheduled','toolu_ea58327330144c5ea8381fd00a963b10','{"kind":"scheduled","text":"Check the build.","call_id":"toolu_ea58327330144c5ea8381fd00a963b10","at":1798197417.5765069}');
INSERT INTO "events" VALUES(14,'sample','interrupt',NULL,'{"kind":"interrupt","at":1798197417.6067097}');
INSERT INTO "events" VALUES(15,'sample','unseen',NULL,'{"kind":"unseen","what":"tool calls that could not be recorded","report":"","at":1798197417.805176}');
INSERT INTO "events" VALUES(16,'sample','prompt',NULL,'{"kind":"prompt","origin":"typed","text":"Add a subtract function.","turn":"fc46580b-6e81-4368-b2cf-bd231fc36d92","config":{"mode":"block","debug":false,"judge":{"backend":"command","model":"sonnet","strictness":"balanced","timeout_seconds":90,"session_budget_tokens":1000000,"max_tokens":16000,"include_diff":true,"command":["my-judge"],"executable":"","base_url":""},"limits":{"max_consecutive_failures":3,"max_total_attempts":5,"no_progress_threshold":3},"checks":{"require":[],"commands":{}}},"config_digest":"dcdbd4da3c844ab061af40ee","at":1798197417.805176,"root":"/home/dev/project"}');
INSERT INTO "events" VALUES(17,'sample','look',NULL,'{"kind":"look","at":1798197417.9905257,"root":"/home/dev/project","changes":{"notes.md":{"old":null,"new":"351be5bf6e17c59ea560546d69654115ecb2fd8d","at":1798197417.8373253}}}');
INSERT INTO "events" VALUES(18,'sample','control',NULL,'{"kind":"control","action":"pause","at":1798197418.1987553}');
INSERT INTO "events" VALUES(19,'sample','control',NULL,'{"kind":"control","action":"resume","at":1798197418.2861812}');
INSERT INTO "events" VALUES(20,'sample','control',NULL,'{"kind":"control","action":"drop","directive":2,"at":1798197418.4261367}');
INSERT INTO "events" VALUES(21,'sample','assumption',NULL,'{"kind":"assumption","action":"add","data":{"claim":"add takes integers","reference":"app.py","file":"app.py","by":"user"},"root":"/home/dev/project","at":1798197418.5811696}');
INSERT INTO "events" VALUES(22,'sample','assumption',NULL,'{"kind":"assumption","action":"confirm","data":{"id":1,"by":"user","evidence":"the test passes them","file":"app.py","content":"ba1a531f581d2e60"},"root":"/home/dev/project","at":1798197418.7644038}');
INSERT INTO "events" VALUES(23,'sample','plan',NULL,'{"kind":"plan","action":"propose","data":{"plan":{"goal":"Subtract","tasks":[{"id":"sub","title":"Add subtract","owns":["app.py"],"depends":[],"verify":"pytest"}]},"folder":"","file":""},"root":"/home/dev/project","at":1798197418.9150765}');
INSERT INTO "events" VALUES(24,'sample','plan',NULL,'{"kind":"plan","action":"approve","data":{},"at":1798197419.162345}');
INSERT INTO "events" VALUES(25,'sample','plan',NULL,'{"kind":"plan","action":"start","data":{"task":"sub"},"at":1798197419.3533666}');
CREATE TABLE holds (
            session TEXT NOT NULL, content TEXT NOT NULL, PRIMARY KEY (session, content)) WITHOUT ROWID;
INSERT INTO "holds" VALUES('sample','12ee7431b8e0e3e366c904c33ef3dee767b1bc20');
INSERT INTO "holds" VALUES('sample','351be5bf6e17c59ea560546d69654115ecb2fd8d');
INSERT INTO "holds" VALUES('sample','4693ad3cf8b0903b98497fb89b8b524fbf1b93f4');
CREATE TABLE memos (
            session TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL,
            PRIMARY KEY (session, name)) WITHOUT ROWID;
INSERT INTO "memos" VALUES('sample','switches','{"mode": "block", "debug": false}');
CREATE TABLE sessions (
            id TEXT PRIMARY KEY, root TEXT NOT NULL, project TEXT NOT NULL, host TEXT NOT NULL,
            client TEXT NOT NULL, started REAL NOT NULL, updated REAL NOT NULL);
INSERT INTO "sessions" VALUES('sample','/home/dev/project','/home/dev/project','claude','',1.79819741538241982458e+09,1.79819741935346293451e+09);
CREATE TABLE trees (
            session TEXT NOT NULL, root TEXT NOT NULL, taken REAL NOT NULL, state TEXT NOT NULL,
            PRIMARY KEY (session, root));
INSERT INTO "trees" VALUES('sample','/home/dev/project',1.7981974193149647713e+09,'{"heads":{"":"263a640e09fbb0915d312269d387615829d91d90"},"dirty":{"notes.md":["351be5bf6e17c59ea560546d69654115ecb2fd8d","","?5:1798197417837325376:1798197417837325376"],"app.py":["4693ad3cf8b0903b98497fb89b8b524fbf1b93f4","","32:1798197416216005467:1798197416216005467"]},"clean":{"app.py":["12ee7431b8e0e3e366c904c33ef3dee767b1bc20","",""]}}');
CREATE INDEX sessions_by_time ON sessions (updated);
CREATE UNIQUE INDEX events_by_call ON events (session, kind, call_id);
CREATE INDEX holds_by_content ON holds (content);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('events',25);
COMMIT;
