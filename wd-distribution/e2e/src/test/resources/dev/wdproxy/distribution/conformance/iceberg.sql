-- Iceberg's Hive catalog in Spark. Script.java describes the format.

== namespaces
CREATE NAMESPACE IF NOT EXISTS ice.$db
! CREATE NAMESPACE ice.$db
CREATE NAMESPACE ice.$db_a COMMENT 'first' LOCATION '$dir/a' WITH PROPERTIES ('k' = 'v')
ALTER NAMESPACE ice.$db_a SET PROPERTIES ('k' = 'w')
DESCRIBE NAMESPACE EXTENDED ice.$db_a
SHOW NAMESPACES IN ice LIKE '$db*'
CREATE TABLE ice.$db_a.t USING iceberg AS SELECT 1 id
! DROP NAMESPACE ice.$db_a
DROP TABLE ice.$db_a.t PURGE
DROP NAMESPACE ice.$db_a
DROP NAMESPACE IF EXISTS ice.$db_a

== create and replace
CREATE TABLE ice.$db.t (id INT COMMENT 'key', p STRING) USING iceberg PARTITIONED BY (p) TBLPROPERTIES ('k' = 'v')
CREATE TABLE IF NOT EXISTS ice.$db.t (other INT) USING iceberg
! CREATE TABLE ice.$db.t (other INT) USING iceberg
INSERT INTO ice.$db.t VALUES (1, 'a'), (2, 'a%')
CREATE TABLE ice.$db.t_as USING iceberg LOCATION '$dir/t_as' AS SELECT * FROM ice.$db.t WHERE p LIKE 'a_'
REPLACE TABLE ice.$db.t_as USING iceberg AS SELECT id + 10 id FROM ice.$db.t
CREATE OR REPLACE TABLE ice.$db.t_new USING iceberg AS SELECT 3 id
CREATE TABLE $db.t_plain (id INT) STORED AS TEXTFILE
SHOW TABLES IN ice.$db
! SELECT * FROM ice.$db.t_plain
DESCRIBE ice.$db.t
SHOW TBLPROPERTIES ice.$db.t ('k')
@again SELECT id, p FROM ice.$db.t => 1, a | 2, a%
@again SELECT id FROM ice.$db.t_as => 11 | 12

== change rows
CREATE TABLE ice.$db.w (id INT, p STRING) USING iceberg PARTITIONED BY (p)
INSERT INTO ice.$db.w VALUES (1, 'a'), (2, 'b'), (3, 'c')
INSERT OVERWRITE ice.$db.w PARTITION (p = 'a') VALUES (4)
DELETE FROM ice.$db.w WHERE p = 'b'
UPDATE ice.$db.w SET id = 5 WHERE id = 3
MERGE INTO ice.$db.w t USING (SELECT 6 id, 'd' p) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *
SELECT * FROM ice.$db.w
SELECT operation FROM ice.$db.w.snapshots
@again SELECT id, p FROM ice.$db.w => 4, a | 5, c | 6, d

== alter tables
CREATE TABLE ice.$db.alt USING iceberg AS SELECT 1 id, 'a' gone, 2 n
ALTER TABLE ice.$db.alt ADD COLUMN s STRING
ALTER TABLE ice.$db.alt RENAME COLUMN id TO k
ALTER TABLE ice.$db.alt ALTER COLUMN k TYPE BIGINT
ALTER TABLE ice.$db.alt ADD PARTITION FIELD bucket(2, k)
ALTER TABLE ice.$db.alt WRITE ORDERED BY k
ALTER TABLE ice.$db.alt SET TBLPROPERTIES ('k' = 'v', 'comment' = 'altered')
ALTER TABLE ice.$db.alt UNSET TBLPROPERTIES ('k')
ALTER TABLE ice.$db.alt CREATE TAG before
INSERT INTO ice.$db.alt VALUES (2, 'b', 3, 'x')
SELECT k FROM ice.$db.alt
SELECT id FROM ice.$db.alt VERSION AS OF 'before'
ALTER TABLE ice.$db.alt DROP COLUMN s
DESCRIBE ice.$db.alt
@again SELECT k FROM ice.$db.alt => 1 | 2

-- Commits without locks have no reference: Hive 2.3.10 cannot run their condition on Derby.
== rename
CREATE TABLE ice.$db.rn USING iceberg AS SELECT 1 id
ALTER TABLE ice.$db.rn RENAME TO $db.rn_new
INSERT INTO ice.$db.rn_new VALUES (2)
@again SELECT id FROM ice.$db.rn_new => 1 | 2

== truncate, drop and create again
CREATE TABLE ice.$db.dr USING iceberg AS SELECT 1 id
TRUNCATE TABLE ice.$db.dr
SELECT * FROM ice.$db.dr
DROP TABLE ice.$db.dr
DROP TABLE IF EXISTS ice.$db.dr
CREATE TABLE ice.$db.dr USING iceberg AS SELECT 2 id
@again SELECT id FROM ice.$db.dr => 2

== procedures
CREATE TABLE $db.src (id INT, p STRING) USING parquet PARTITIONED BY (p)
INSERT INTO $db.src VALUES (1, 'a'), (2, 'b')
CALL ice.system.snapshot('spark_catalog.$db.src', 'ice.$db.snap')
CALL ice.system.rewrite_manifests('$db.snap')
SELECT * FROM ice.$db.snap
@again SELECT id, p FROM ice.$db.snap => 1, a | 2, b

== views without names
CREATE VIEW ice.$db.v_plain AS SELECT 1 id
SELECT * FROM ice.$db.v_plain
SHOW VIEWS IN ice.$db
DROP VIEW ice.$db.v_plain

== views
CREATE TABLE ice.$db.vt USING iceberg AS SELECT 1 id
CREATE VIEW $db.v_spark AS SELECT id FROM ice.$db.vt
SELECT * FROM $db.v_spark
CREATE VIEW ice.$db.v AS SELECT id FROM ice.$db.vt
SELECT * FROM ice.$db.v
CREATE OR REPLACE VIEW ice.$db.v AS SELECT id + 1 id FROM ice.$db.vt
ALTER VIEW ice.$db.v SET TBLPROPERTIES ('k' = 'v')
SELECT * FROM ice.$db.v
DROP VIEW ice.$db.v
