-- Trino's Hive connector, which can write a table's files here but not read them. Script.java describes the format.

== schemas
CREATE SCHEMA IF NOT EXISTS $db
! CREATE SCHEMA $db
CREATE SCHEMA $db_a AUTHORIZATION alice
CREATE SCHEMA $db_b WITH (location = '$dir/b')
SHOW SCHEMAS LIKE '$db%'
SELECT schema_name FROM information_schema.schemata WHERE schema_name = '$db_a'
ALTER SCHEMA $db_a SET AUTHORIZATION bob
SHOW CREATE SCHEMA $db_b
CREATE TABLE $db_b.t AS SELECT 1 id
! DROP SCHEMA $db_b
DROP SCHEMA $db_b CASCADE
DROP SCHEMA $db_a RESTRICT
DROP SCHEMA IF EXISTS $db_a
SHOW SCHEMAS LIKE '$db%'

== create tables
CREATE TABLE $db.t (id int COMMENT 'key', s varchar) COMMENT 'a table' WITH (format = 'PARQUET')
CREATE TABLE IF NOT EXISTS $db.t (other int)
! CREATE TABLE $db.t (other int)
INSERT INTO $db.t VALUES (1, 'a'), (2, 'b')
CREATE TABLE $db.t_as WITH (format = 'TEXTFILE', partitioned_by = ARRAY['p']) AS SELECT 1 id, CAST('a' AS varchar) p
CREATE TABLE $db.t_empty AS SELECT 1 id WITH NO DATA
CREATE TABLE $db.t_like (LIKE $db.t INCLUDING PROPERTIES)
CREATE TABLE $db.t_buckets (id int) WITH (bucketed_by = ARRAY['id'], bucket_count = 2, sorted_by = ARRAY['id'],
    extra_properties = MAP(ARRAY['k'], ARRAY['v']))
@write $dir/t_ext/rows => 3
CREATE TABLE $db.t_ext (id int) WITH (format = 'TEXTFILE', external_location = '$dir/t_ext')
SHOW TABLES IN $db
SHOW TABLES IN $db LIKE 't\_e%' ESCAPE '\'
DESCRIBE $db.t
SHOW CREATE TABLE $db.t
SHOW CREATE TABLE $db.t_buckets
SHOW CREATE TABLE $db.t_ext
SELECT k FROM $db."t_buckets$properties"
SELECT table_name, column_name, data_type FROM information_schema.columns WHERE table_schema = '$db'
SELECT table_name, comment FROM system.metadata.table_comments WHERE catalog_name = 'hive' AND schema_name = '$db'
@again SELECT id, s FROM $db.t => 1, a | 2, b
@again SELECT id, p FROM $db.t_as => 1, a
@again SELECT id FROM $db.t_ext => 3

== insert and delete
CREATE TABLE $db.ins (id int, t timestamp, p varchar, q int) WITH (format = 'TEXTFILE', partitioned_by = ARRAY['p', 'q'])
INSERT INTO $db.ins VALUES (1, TIMESTAMP '2024-01-05 10:00:00', 'a', 1), (2, NULL, 'b', 1), (3, NULL, NULL, 2)
INSERT INTO $db.ins VALUES (4, NULL, 'a', 1)
SHOW STATS FOR $db.ins
SHOW STATS FOR (SELECT * FROM $db.ins WHERE p = 'a')
DELETE FROM $db.ins WHERE p = 'b'
INSERT INTO $db.ins VALUES (5, NULL, 'b', 1)
SELECT * FROM $db."ins$partitions"
@again SELECT id FROM $db.ins => 1 | 3 | 4 | 5
@again SELECT count(*) FROM $db.ins => 4

== statistics
CREATE TABLE $db.st AS SELECT 1 id, DATE '2024-01-05' d, 1.5 n, true y, CAST('ab' AS varchar) s
INSERT INTO $db.st VALUES (5, NULL, 2.5, false, 'c')
SHOW STATS FOR $db.st
CALL system.drop_stats('$db', 'st')
SHOW STATS FOR $db.st

== alter tables
CREATE TABLE $db.alt WITH (format = 'TEXTFILE') AS SELECT 1 id
ALTER TABLE $db.alt ADD COLUMN s varchar COMMENT 'new'
ALTER TABLE $db.alt ADD COLUMN IF NOT EXISTS gone int
ALTER TABLE $db.alt DROP COLUMN gone
ALTER TABLE $db.alt RENAME COLUMN id TO n
COMMENT ON TABLE $db.alt IS 'altered'
COMMENT ON COLUMN $db.alt.n IS 'key'
ALTER TABLE $db.alt SET AUTHORIZATION alice
SHOW CREATE TABLE $db.alt
@again SELECT n FROM $db.alt => 1

== rename a table
CREATE TABLE $db.rn WITH (format = 'TEXTFILE') AS SELECT 1 id
ALTER TABLE $db.rn RENAME TO $db.rn_new
CREATE TABLE $db.rn WITH (format = 'TEXTFILE') AS SELECT 2 id
@again SELECT id FROM $db.rn_new => 1
@again SELECT id FROM $db.rn => 2

== drop and create again
CREATE TABLE $db.dr WITH (format = 'TEXTFILE') AS SELECT 1 id
DROP TABLE $db.dr
DROP TABLE IF EXISTS $db.dr
! DROP TABLE $db.dr
CREATE TABLE $db.dr WITH (format = 'TEXTFILE') AS SELECT 2 id
@again SELECT id FROM $db.dr => 2

== partition procedures
CREATE TABLE $db.pp (id int, p varchar) WITH (format = 'TEXTFILE', partitioned_by = ARRAY['p'])
@write $dir/pp/rows => 1
CALL system.create_empty_partition('$db', 'pp', ARRAY['p'], ARRAY['empty'])
CALL system.register_partition('$db', 'pp', ARRAY['p'], ARRAY['a'], '$dir/pp')
CALL system.unregister_partition('$db', 'pp', ARRAY['p'], ARRAY['empty'])
SELECT * FROM $db."pp$partitions"
@again SELECT id, p FROM $db.pp => 1, a

== views
CREATE TABLE $db.vt WITH (partitioned_by = ARRAY['p']) AS SELECT 1 id, CAST('owner' AS varchar) p
CREATE VIEW $db.v COMMENT 'a view' AS SELECT p FROM $db."vt$partitions"
USE $db
CREATE VIEW v_bare SECURITY INVOKER AS WITH c AS (SELECT * FROM v) SELECT upper(p) p FROM c
CREATE VIEW v_nested AS SELECT hive.$db.v.p, v_bare.p q FROM hive.$db.v, v_bare
USE default
SELECT * FROM $db.v_nested
CREATE OR REPLACE VIEW $db.v_other AS SELECT 1 id
CREATE OR REPLACE VIEW $db.v_other AS SELECT length(p) id FROM $db.v
COMMENT ON VIEW $db.v_other IS 'altered'
COMMENT ON COLUMN $db.v_other.id IS 'length'
SELECT * FROM $db.v_other
SHOW CREATE VIEW $db.v_other
SELECT table_name, view_definition FROM information_schema.views WHERE table_schema = '$db'
DROP VIEW $db.v_other
DROP VIEW IF EXISTS $db.v_other
@own SELECT p, q FROM $db.v_nested => owner, OWNER

== rename a view
CREATE VIEW $db.rv AS SELECT 1 id
ALTER VIEW $db.rv RENAME TO $db.rv_new
SELECT * FROM $db.rv_new

== routines
CREATE FUNCTION hive.$db.g() RETURNS varchar RETURN 'owner'
CREATE FUNCTION hive.$db.f() RETURNS varchar RETURN hive.$db.g()
CREATE FUNCTION hive.$db.f(n int) RETURNS varchar BEGIN DECLARE s varchar DEFAULT hive.$db.g(); RETURN substr(s, n); END
SELECT hive.$db.f(), hive.$db.f(2)
CREATE OR REPLACE FUNCTION hive.$db.f() RETURNS varchar RETURN upper(hive.$db.g())
CREATE VIEW $db.f_view AS SELECT hive.$db.f() s
SELECT * FROM $db.f_view
SHOW FUNCTIONS FROM hive.$db
SHOW CREATE FUNCTION hive.$db.f
CREATE FUNCTION hive.$db.gone() RETURNS int RETURN 1
DROP FUNCTION hive.$db.gone()
DROP FUNCTION IF EXISTS hive.$db.gone()
@own SELECT hive.$db.f(), hive.$db.f(2) => OWNER, wner
@own SELECT s FROM $db.f_view => OWNER

== grants
ALTER SCHEMA $db SET AUTHORIZATION user
CREATE TABLE standard.$db.g (id int)
GRANT SELECT, INSERT ON standard.$db.g TO alice
GRANT SELECT ON standard.$db.g TO ROLE public
REVOKE INSERT ON standard.$db.g FROM alice
SELECT grantee, privilege_type FROM standard.information_schema.table_privileges
    WHERE table_schema = '$db' AND table_name = 'g'
DROP TABLE standard.$db.g

== filters
CREATE TABLE $db.k (id int, p varchar, i int, d date, n decimal(5, 2), y boolean)
    WITH (partitioned_by = ARRAY['p', 'i', 'd', 'n', 'y'])
INSERT INTO $db.k VALUES (1, 'a', -1, DATE '1969-12-31', 1.5, true), (2, 'a%', 9, DATE '2024-01-05', -10, false),
    (3, 'a_b', 10, DATE '2024-02-29', 0, true), (4, 'a.*', 10, DATE '2024-02-29', 0, true),
    (5, 'it''s a/b=c', 0, DATE '9999-12-31', 0, false), (6, NULL, NULL, NULL, NULL, NULL), (7, 'axb', 1, NULL, 1, true)
@filters SELECT * FROM $db."k$partitions" WHERE
? p = 'a'
? p = 'a%'
? p = 'a_b'
? p = 'a.*'
? p = 'it''s a/b=c'
? p != 'a'
? p > 'a.'
? p IN ('a', 'axb')
? p LIKE 'a%'
? p IS NULL
? i = 10
? i < 10
? i BETWEEN -1 AND 9
? d = DATE '2024-01-05'
? d > DATE '2024-01-05'
? n = 1.5
? y
? p = 'a' AND i = -1
DELETE FROM $db.k WHERE p = 'a_b'
DELETE FROM $db.k WHERE p = 'a.*'
DELETE FROM $db.k WHERE i = 9
DELETE FROM $db.k WHERE p IS NULL
SELECT * FROM $db."k$partitions"
