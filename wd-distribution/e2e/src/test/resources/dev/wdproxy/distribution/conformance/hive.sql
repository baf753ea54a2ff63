-- HiveQL. Script.java describes the format.

== databases *
CREATE DATABASE IF NOT EXISTS $db
! CREATE DATABASE $db
CREATE DATABASE $db_a COMMENT 'first' WITH DBPROPERTIES ('k' = 'v')
CREATE SCHEMA $db_b LOCATION '$dir/b'
SHOW DATABASES LIKE '$db_a'
ALTER DATABASE $db_a SET DBPROPERTIES ('k' = 'w')
ALTER DATABASE $db_a SET OWNER USER alice
DESCRIBE DATABASE EXTENDED $db_a
DESCRIBE DATABASE $db_b
[hive-4.0] SHOW CREATE DATABASE $db_b
USE $db_b
SELECT current_database()
CREATE TABLE t AS SELECT 1 id
USE default
SELECT * FROM $db_b.t
! DROP DATABASE $db_b
DROP DATABASE $db_b CASCADE
DROP DATABASE $db_a RESTRICT
DROP DATABASE IF EXISTS $db_a
CREATE DATABASE $db_b LOCATION '$dir/b'
CREATE TABLE $db_b.t (id INT)
SELECT * FROM $db_b.t

== move a database [hive-4.0]
CREATE DATABASE $db_m
ALTER DATABASE $db_m SET LOCATION '$dir/m'
CREATE TABLE $db_m.t AS SELECT 1 id
SELECT * FROM $db_m.t
@again SELECT id FROM $db_m.t => 1

== a database with a managed location [hive-4.0]
CREATE DATABASE $db_l LOCATION '$dir/l' MANAGEDLOCATION '$dir/l_managed'
DESCRIBE DATABASE $db_l

== create tables *
CREATE TABLE $db.t (id INT COMMENT 'key', s STRING) COMMENT 'a table' ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
    TBLPROPERTIES ('k' = 'v')
CREATE TABLE IF NOT EXISTS $db.t (other INT)
! CREATE TABLE $db.t (other INT)
INSERT INTO $db.t VALUES (1, 'a'), (2, 'b')
CREATE TABLE $db.t_as AS SELECT * FROM $db.t
SELECT * FROM $db.t_as
SELECT count(*) FROM $db.t_as
CREATE TABLE $db.t_orc STORED AS ORC AS SELECT * FROM $db.t WHERE id = 2
CREATE TABLE $db.t_at LOCATION '$dir/t_at' AS SELECT * FROM $db.t
CREATE TABLE $db.t_like LIKE $db.t
SELECT * FROM $db.t_like
SELECT * FROM $db.t_at
SHOW TABLES IN $db
SHOW TABLES IN $db LIKE 't_as'
SHOW COLUMNS IN $db.t
DESCRIBE $db.t
DESCRIBE FORMATTED $db.t
SHOW CREATE TABLE $db.t_at
SHOW TBLPROPERTIES $db.t ('k')
@again SELECT id, s FROM $db.t_as => 1, a | 2, b
@again SELECT id, s FROM $db.t_orc => 2, b

== create external and partitioned tables from a query [hive-4.0] *
CREATE EXTERNAL TABLE $db.x_as AS SELECT 1 id
CREATE TABLE $db.x_parts PARTITIONED BY (p) AS SELECT 1 id, 'a' p
SELECT * FROM $db.x_as, $db.x_parts
@again SELECT id FROM $db.x_as => 1
@again SELECT id, p FROM $db.x_parts => 1, a

== create tables with options
CREATE TABLE $db.o_buckets (id INT, s STRING) CLUSTERED BY (id) SORTED BY (s) INTO 2 BUCKETS
INSERT INTO $db.o_buckets VALUES (1, 'a'), (2, 'b'), (3, 'c')
SELECT * FROM $db.o_buckets TABLESAMPLE (BUCKET 1 OUT OF 2 ON id)
CREATE TABLE $db.o_skewed (id INT, s STRING) SKEWED BY (s) ON ('a', 'b')
SHOW CREATE TABLE $db.o_skewed
CREATE TABLE $db.o_types (d DECIMAL(9, 2), c CHAR(3), v VARCHAR(3), t TIMESTAMP, b BINARY, m MAP<STRING, INT>,
    a ARRAY<STRUCT<x: INT>>, u UNIONTYPE<INT, STRING>)
DESCRIBE $db.o_types
CREATE TABLE $db.o_avro STORED AS AVRO TBLPROPERTIES
    ('avro.schema.literal' = '{"type": "record", "name": "r", "fields": [{"name": "id", "type": "int"}]}')
DESCRIBE $db.o_avro
[hive-4.0] ALTER TABLE $db.o_avro UPDATE COLUMNS
CREATE TEMPORARY TABLE $db.o_temporary (id INT)
DROP TABLE $db.o_temporary

== keys
CREATE TABLE $db.k_parent (id INT, PRIMARY KEY (id) DISABLE NOVALIDATE)
CREATE TABLE $db.k_child (id INT, parent INT)
ALTER TABLE $db.k_child ADD CONSTRAINT $unique FOREIGN KEY (parent) REFERENCES $db.k_parent (id) DISABLE NOVALIDATE
DESCRIBE FORMATTED $db.k_child
ALTER TABLE $db.k_child DROP CONSTRAINT $unique
DROP TABLE $db.k_parent

== other constraints [hive-4.0]
CREATE TABLE $db.k_more (id INT NOT NULL, s STRING DEFAULT 'none', n INT CHECK (n > 0), u INT UNIQUE DISABLE)
INSERT INTO $db.k_more (id, n) VALUES (1, 1)
! INSERT INTO $db.k_more (id, n) VALUES (2, 0)
SELECT * FROM $db.k_more

== insert *
CREATE TABLE $db.ins (id INT) PARTITIONED BY (p STRING, q INT)
CREATE TABLE $db.ins_flat (id INT)
INSERT INTO $db.ins PARTITION (p = 'a', q = 1) VALUES (1)
INSERT INTO $db.ins PARTITION (p = 'a', q = 1) VALUES (2)
INSERT INTO $db.ins PARTITION (p, q) VALUES (3, 'b', 1), (4, NULL, 2)
INSERT OVERWRITE TABLE $db.ins PARTITION (p = 'b', q) SELECT 5, 1
USE $db
INSERT OVERWRITE TABLE ins PARTITION (p = 'b', q = 1) IF NOT EXISTS SELECT 6
USE default
FROM $db.ins INSERT INTO $db.ins_flat SELECT id WHERE q = 1 INSERT OVERWRITE DIRECTORY '$dir/out' SELECT id
INSERT INTO $db.ins_flat VALUES (8)
SELECT count(*), max(id) FROM $db.ins_flat
INSERT OVERWRITE TABLE $db.ins_flat SELECT 7
SELECT count(*), max(id) FROM $db.ins_flat
SELECT * FROM $db.ins
SELECT count(*) FROM $db.ins WHERE p = 'a'
@again SELECT id FROM $db.ins => 1 | 2 | 4 | 5
@again SELECT id FROM $db.ins_flat => 7

== load
@write $dir/load/one => 1 | 2
@write $dir/load/two => 3
CREATE TABLE $db.ld (id INT)
CREATE TABLE $db.ld_parts (id INT) PARTITIONED BY (p STRING)
LOAD DATA LOCAL INPATH '$dir/load/one' INTO TABLE $db.ld
LOAD DATA LOCAL INPATH '$dir/load/two' INTO TABLE $db.ld
SELECT count(*) FROM $db.ld
LOAD DATA LOCAL INPATH '$dir/load/two' OVERWRITE INTO TABLE $db.ld
ALTER TABLE $db.ld_parts ADD PARTITION (p = 'a')
LOAD DATA LOCAL INPATH '$dir/load/one' INTO TABLE $db.ld_parts PARTITION (p = 'a')
LOAD DATA INPATH '$dir/load/two' OVERWRITE INTO TABLE $db.ld_parts PARTITION (p = 'b')
SELECT * FROM $db.ld
SELECT count(*) FROM $db.ld_parts
@again SELECT id, p FROM $db.ld_parts => 1, a | 2, a | 3, b

-- Hive puts imported partitions and materialized views under its own warehouse setting, whatever the metastore's is.
== export and import
SET hive.metastore.warehouse.dir=$server
@write $dir/ex/p=a/rows => 1
CREATE EXTERNAL TABLE $db.ex (id INT) PARTITIONED BY (p STRING) LOCATION '$dir/ex'
ALTER TABLE $db.ex ADD PARTITION (p = 'a')
USE $db
EXPORT TABLE ex TO '$dir/exported'
IMPORT TABLE ex_copy FROM '$dir/exported'
USE default
SET hive.metastore.warehouse.dir=$client
SELECT * FROM $db.ex_copy
@again SELECT id, p FROM $db.ex_copy => 1, a

== alter tables
@write $dir/alt/a/rows => 1,x
@write $dir/alt/b/rows => 2:y
CREATE EXTERNAL TABLE $db.alt (id INT) PARTITIONED BY (p STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
ALTER TABLE $db.alt ADD PARTITION (p = 'a') LOCATION '$dir/alt/a' PARTITION (p = 'b')
ALTER TABLE $db.alt ADD COLUMNS (s STRING COMMENT 'new') CASCADE
DESCRIBE $db.alt PARTITION (p = 'a')
ALTER TABLE $db.alt CHANGE COLUMN id n BIGINT COMMENT 'key' CASCADE
ALTER TABLE $db.alt ADD COLUMNS (later STRING)
DESCRIBE $db.alt PARTITION (p = 'a')
ALTER TABLE $db.alt REPLACE COLUMNS (n BIGINT, s STRING)
USE $db
ALTER TABLE alt PARTITION (p = 'b') SET LOCATION '$dir/alt/b'
ALTER TABLE $db.alt PARTITION (p = 'b') SET SERDEPROPERTIES ('field.delim' = ':')
SELECT * FROM $db.alt
ALTER TABLE $db.alt SET TBLPROPERTIES ('k' = 'v', 'l' = 'w')
ALTER TABLE $db.alt UNSET TBLPROPERTIES ('l')
ALTER TABLE $db.alt SET SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'
ALTER TABLE $db.alt SET FILEFORMAT TEXTFILE
ALTER TABLE $db.alt CLUSTERED BY (n) INTO 2 BUCKETS
ALTER TABLE $db.alt NOT CLUSTERED
ALTER TABLE $db.alt SKEWED BY (s) ON ('x')
ALTER TABLE $db.alt NOT SKEWED
ALTER TABLE $db.alt TOUCH
ALTER TABLE $db.alt TOUCH PARTITION (p = 'a')
USE default
[hive-4.0] ALTER TABLE $db.alt SET OWNER USER alice
DESCRIBE FORMATTED $db.alt
@again SELECT n, s, p FROM $db.alt => 1, x, a | 2, y, b

== change a partition key's type
CREATE TABLE $db.pk (id INT) PARTITIONED BY (p STRING)
ALTER TABLE $db.pk ADD PARTITION (p = '1')
ALTER TABLE $db.pk PARTITION COLUMN (p INT)
DESCRIBE $db.pk

== make a table external and managed
@write $dir/one/rows => 1
CREATE TABLE $db.kept (id INT)
LOAD DATA LOCAL INPATH '$dir/one/rows' INTO TABLE $db.kept
ALTER TABLE $db.kept SET TBLPROPERTIES ('EXTERNAL' = 'TRUE', 'external.table.purge' = 'false')
DROP TABLE $db.kept
CREATE EXTERNAL TABLE $db.kept (id INT)
SELECT * FROM $db.kept

== add and drop partitions *
@write $dir/one/rows => 1
@write $dir/pt/rows => 9
CREATE TABLE $db.pt (id INT) PARTITIONED BY (p STRING, q INT)
ALTER TABLE $db.pt ADD PARTITION (p = 'a', q = 1) PARTITION (p = 'a', q = 2) PARTITION (p = 'x/y=%', q = 10)
ALTER TABLE $db.pt ADD IF NOT EXISTS PARTITION (p = 'a', q = 1) PARTITION (p = 'b', q = 1) LOCATION '$dir/pt'
! ALTER TABLE $db.pt ADD PARTITION (p = 'a', q = 1)
LOAD DATA LOCAL INPATH '$dir/one/rows' INTO TABLE $db.pt PARTITION (p = 'a', q = 1)
SELECT * FROM $db.pt
SHOW PARTITIONS $db.pt
SHOW PARTITIONS $db.pt PARTITION (q = 1)
[hive-4.0] SHOW PARTITIONS $db.pt WHERE q > 1 ORDER BY q DESC LIMIT 1
[hive-4.0] SHOW PARTITIONS $db.pt LIMIT 2
DESCRIBE FORMATTED $db.pt PARTITION (p = 'b', q = 1)
ALTER TABLE $db.pt DROP PARTITION (p = 'a')
ALTER TABLE $db.pt DROP IF EXISTS PARTITION (p = 'none'), PARTITION (q > 9) PURGE
ALTER TABLE $db.pt ADD PARTITION (p = 'a', q = 1)
SHOW PARTITIONS $db.pt
SELECT * FROM $db.pt
@again SELECT id, p, q FROM $db.pt => 9, b, 1

== rename a partition
@write $dir/one/rows => 1
CREATE TABLE $db.rp (id INT) PARTITIONED BY (p STRING)
LOAD DATA LOCAL INPATH '$dir/one/rows' INTO TABLE $db.rp PARTITION (p = 'a')
ALTER TABLE $db.rp PARTITION (p = 'a') RENAME TO PARTITION (p = 'b')
ALTER TABLE $db.rp ADD PARTITION (p = 'a')
SELECT * FROM $db.rp
@again SELECT id, p FROM $db.rp => 1, b

== exchange a partition
@write $dir/one/rows => 1
CREATE TABLE $db.xa (id INT) PARTITIONED BY (p STRING)
CREATE TABLE $db.xb LIKE $db.xa
LOAD DATA LOCAL INPATH '$dir/one/rows' INTO TABLE $db.xa PARTITION (p = 'a')
ALTER TABLE $db.xb EXCHANGE PARTITION (p = 'a') WITH TABLE $db.xa
SELECT * FROM $db.xa
@again SELECT id, p FROM $db.xb => 1, a

== rename a table
@write $dir/one/rows => 1
CREATE DATABASE $db_r
CREATE TABLE $db.rn (id INT) PARTITIONED BY (p STRING)
LOAD DATA LOCAL INPATH '$dir/one/rows' INTO TABLE $db.rn PARTITION (p = 'a')
ALTER TABLE $db.rn RENAME TO $db.rn_new
CREATE TABLE $db.rn (id INT) PARTITIONED BY (p STRING)
SELECT * FROM $db.rn
ALTER TABLE $db.rn_new RENAME TO $db_r.rn
@again SELECT id, p FROM $db_r.rn => 1, a

== truncate
@write $dir/one/rows => 1
CREATE TABLE $db.tr (id INT)
CREATE TABLE $db.tr_parts (id INT) PARTITIONED BY (p STRING)
INSERT INTO $db.tr VALUES (1)
LOAD DATA LOCAL INPATH '$dir/one/rows' INTO TABLE $db.tr_parts PARTITION (p = 'a')
LOAD DATA LOCAL INPATH '$dir/one/rows' INTO TABLE $db.tr_parts PARTITION (p = 'b')
TRUNCATE TABLE $db.tr
SELECT count(*) FROM $db.tr
TRUNCATE TABLE $db.tr_parts PARTITION (p = 'a')
SHOW PARTITIONS $db.tr_parts
CREATE EXTERNAL TABLE $db.tr_ext (id INT) LOCATION '$dir/one'
! TRUNCATE TABLE $db.tr_ext
@again SELECT id FROM $db.tr =>
@again SELECT id, p FROM $db.tr_parts => 1, b

== drop and create again *
@write $dir/one/rows => 1
@write $dir/dr/rows => 2
CREATE TABLE $db.dr (id INT)
CREATE EXTERNAL TABLE $db.dr_ext (id INT) LOCATION '$dir/dr'
LOAD DATA LOCAL INPATH '$dir/one/rows' INTO TABLE $db.dr
DROP TABLE $db.dr PURGE
DROP TABLE $db.dr_ext
DROP TABLE IF EXISTS $db.dr
! SELECT * FROM $db.dr
CREATE TABLE $db.dr (id INT)
CREATE EXTERNAL TABLE $db.dr_ext (id INT) LOCATION '$dir/dr'
SELECT * FROM $db.dr
SELECT * FROM $db.dr_ext

== drop an external table that asks for a purge *
@write $dir/one/rows => 1
CREATE EXTERNAL TABLE $db.pg (id INT) TBLPROPERTIES ('external.table.purge' = 'true')
LOAD DATA LOCAL INPATH '$dir/one/rows' INTO TABLE $db.pg
DROP TABLE $db.pg
CREATE EXTERNAL TABLE $db.pg (id INT)
SELECT * FROM $db.pg

== drop a partition of an external table that asks for a purge
@write $dir/one/rows => 1
CREATE EXTERNAL TABLE $db.pg_parts (id INT) PARTITIONED BY (p STRING) TBLPROPERTIES ('external.table.purge' = 'true')
LOAD DATA LOCAL INPATH '$dir/one/rows' INTO TABLE $db.pg_parts PARTITION (p = 'a')
ALTER TABLE $db.pg_parts DROP PARTITION (p = 'a')
ALTER TABLE $db.pg_parts ADD PARTITION (p = 'a')
SELECT * FROM $db.pg_parts

== drop the database of an external table that asks for a purge
@write $dir/pg_db/rows => 1
CREATE DATABASE $db_p
CREATE EXTERNAL TABLE $db_p.t (id INT) LOCATION '$dir/pg_db' TBLPROPERTIES ('external.table.purge' = 'true')
DROP DATABASE $db_p CASCADE
CREATE EXTERNAL TABLE $db.pg_db (id INT) LOCATION '$dir/pg_db'
SELECT * FROM $db.pg_db

== repair *
@write $dir/rep/p=a/rows => 1
@write $dir/rep/p=b/rows => 2
CREATE EXTERNAL TABLE $db.rep (id INT) PARTITIONED BY (p STRING) LOCATION '$dir/rep'
MSCK REPAIR TABLE $db.rep
SELECT * FROM $db.rep
@delete $dir/rep/p=a
@write $dir/rep/p=c/rows => 3
[hive-4.0] MSCK REPAIR TABLE $db.rep DROP PARTITIONS
[hive-4.0] MSCK REPAIR TABLE $db.rep SYNC PARTITIONS
[hive-2.3] MSCK REPAIR TABLE $db.rep
[hive-2.3] ALTER TABLE $db.rep DROP PARTITION (p = 'a')
SHOW PARTITIONS $db.rep
@again SELECT id, p FROM $db.rep => 2, b | 3, c

== analyze
@write $dir/an/one => 1,x | 2,yy
@write $dir/an/two => 5,z
CREATE TABLE $db.an (id INT, s STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
LOAD DATA LOCAL INPATH '$dir/an/one' INTO TABLE $db.an
ANALYZE TABLE $db.an COMPUTE STATISTICS NOSCAN
ANALYZE TABLE $db.an COMPUTE STATISTICS
ANALYZE TABLE $db.an COMPUTE STATISTICS FOR COLUMNS
DESCRIBE FORMATTED $db.an id
SELECT count(*), min(id), max(id), count(s) FROM $db.an
LOAD DATA LOCAL INPATH '$dir/an/two' INTO TABLE $db.an
SELECT count(*), min(id), max(id), count(s) FROM $db.an
ALTER TABLE $db.an UPDATE STATISTICS SET ('numRows' = '3')
USE $db
ALTER TABLE an UPDATE STATISTICS FOR COLUMN id SET ('numDVs' = '7', 'numNulls' = '0')
USE default
@again SELECT count(*) FROM $db.an => 3

== analyze partitions
CREATE TABLE $db.ap (id INT, t TIMESTAMP) PARTITIONED BY (p STRING)
INSERT INTO $db.ap PARTITION (p) VALUES (1, '2024-01-05 10:00:00', 'a'), (2, NULL, 'a'), (3, NULL, 'b')
ANALYZE TABLE $db.ap PARTITION (p) COMPUTE STATISTICS FOR COLUMNS
DESCRIBE FORMATTED $db.ap PARTITION (p = 'a') id
SELECT count(*), max(id), count(t) FROM $db.ap
INSERT INTO $db.ap PARTITION (p = 'b') VALUES (9, NULL)
SELECT count(*), max(id), count(t) FROM $db.ap

== views *
@write $dir/vt/rows => 1
CREATE EXTERNAL TABLE $db.vt (id INT) LOCATION '$dir/vt'
CREATE VIEW $db.v (n COMMENT 'number') COMMENT 'a view' TBLPROPERTIES ('k' = 'v') AS SELECT id FROM $db.vt
CREATE VIEW IF NOT EXISTS $db.v AS SELECT 0 n FROM $db.vt
USE $db
CREATE VIEW v_bare AS WITH c AS (SELECT * FROM v) SELECT n, 'vt' label FROM c
USE default
SELECT * FROM $db.v_bare
CREATE OR REPLACE VIEW $db.v_other AS SELECT id + 1 id FROM $db.vt
CREATE OR REPLACE VIEW $db.v_other AS SELECT id + 2 id FROM $db.vt
ALTER VIEW $db.v_other AS SELECT id + 3 id FROM $db.vt
ALTER VIEW $db.v_other SET TBLPROPERTIES ('k' = 'v')
SELECT * FROM $db.v_other
SHOW VIEWS IN $db
SHOW CREATE TABLE $db.v
DROP VIEW $db.v_other
DROP VIEW IF EXISTS $db.v_other
@again SELECT n, label FROM $db.v_bare => 1, vt

== partitioned views
CREATE TABLE $db.pvt (id INT) PARTITIONED BY (p STRING)
CREATE VIEW $db.pv PARTITIONED ON (p) AS SELECT id, p FROM $db.pvt
ALTER VIEW $db.pv ADD PARTITION (p = 'a')
SHOW PARTITIONS $db.pv
ALTER VIEW $db.pv DROP PARTITION (p = 'a')

== rename a view
@write $dir/rv/rows => 1
CREATE EXTERNAL TABLE $db.rvt (id INT) LOCATION '$dir/rv'
CREATE VIEW $db.rv AS SELECT id FROM $db.rvt
ALTER VIEW $db.rv RENAME TO $db.rv_new
SELECT * FROM $db.rv_new

== materialized views
SET hive.metastore.warehouse.dir=$server
@write $dir/mt/rows => 1
CREATE EXTERNAL TABLE $db.mt (id INT) LOCATION '$dir/mt'
[hive-2.3] CREATE MATERIALIZED VIEW $db.mv AS SELECT id FROM $db.mt
[hive-4.0] CREATE MATERIALIZED VIEW $db.mv DISABLE REWRITE AS SELECT id FROM $db.mt
SELECT * FROM $db.mv
[hive-4.0] SHOW MATERIALIZED VIEWS IN $db
DROP MATERIALIZED VIEW $db.mv
SET hive.metastore.warehouse.dir=$client

== indexes [hive-2.3]
CREATE TABLE $db.ix (id INT)
USE $db
SHOW INDEX ON ix
CREATE INDEX ix_id ON TABLE ix (id) AS 'COMPACT' WITH DEFERRED REBUILD IN TABLE ix_rows
SHOW INDEX ON ix
DROP INDEX ix_id ON ix

== functions
CREATE FUNCTION $db.f AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper'
CREATE FUNCTION $db.f_gone AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFLower'
RELOAD FUNCTION
SELECT $db.f('aB'), $db.f_gone('aB')
@write $dir/ft/rows => aB
CREATE EXTERNAL TABLE $db.ft (s STRING) LOCATION '$dir/ft'
CREATE VIEW $db.f_view AS SELECT $db.f(s) s FROM $db.ft
SELECT * FROM $db.f_view
DROP FUNCTION $db.f_gone
DROP FUNCTION IF EXISTS $db.f_gone
! SELECT $db.f_gone('a')
@again SELECT $db.f('aB') => AB

== grants to a user
CREATE TABLE $db.g (id INT)
GRANT SELECT, INSERT ON TABLE $db.g TO USER alice
REVOKE INSERT ON TABLE $db.g FROM USER alice
! REVOKE INSERT ON TABLE $db.g FROM USER alice
REVOKE SELECT ON TABLE $db.g FROM USER alice

== grants to a role
CREATE TABLE $db.gr (id INT)
GRANT SELECT ON TABLE $db.gr TO ROLE public
SHOW GRANT ROLE public ON TABLE $db.gr
REVOKE SELECT ON TABLE $db.gr FROM ROLE public

== roles
SET ROLE admin
CREATE ROLE $unique
GRANT ROLE $unique TO USER alice
SHOW PRINCIPALS $unique
REVOKE ROLE $unique FROM USER alice
DROP ROLE $unique

== filters on a text key *
@write $dir/ks/rows => 1,a | 2,ab | 3,a% | 4,a_ | 5,a. | 6,a.* | 7,a%b | 8,a_b | 9,axb | 10,A | 11,b a | 12,it's | 13,a/b=c | 14,007 | 15,7 | 16
CREATE EXTERNAL TABLE $db.ks_rows (id INT, p STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '$dir/ks'
CREATE TABLE $db.ks (id INT) PARTITIONED BY (p STRING)
INSERT INTO $db.ks PARTITION (p) SELECT * FROM $db.ks_rows
SHOW PARTITIONS $db.ks
@filters SELECT id FROM $db.ks WHERE
? p = 'a'
? p = 'a%'
? p = 'a.*'
? p = "it's"
? p = 'a/b=c'
? p = 7
? p = ''
? p <=> 'a'
? p != 'a'
? p < 'a_'
? p <= 'a%'
? p > 'a.'
? 'b' <= p
? p BETWEEN 'a' AND 'a_'
? p NOT BETWEEN 'a' AND 'a_'
? p IN ('a', 'a%', 'b a')
? p NOT IN ('a', 'a_')
? p IS NULL
? p IS NOT NULL
? p LIKE 'a%'
? p LIKE 'a_b'
? p LIKE 'a.%'
? p LIKE 'a\%%'
? p NOT LIKE 'a%'
? p RLIKE '^a.$'
? p LIKE 'a%' AND p > 'a.' OR p = '7'
? upper(p) = 'A'
ALTER TABLE $db.ks DROP PARTITION (p >= 'b')
ALTER TABLE $db.ks DROP PARTITION (p = 'a%')
SHOW PARTITIONS $db.ks

== filters on integer keys
@write $dir/ki/rows => 1,-128,-2147483648,-9000000000 | 2,-1,-1,-1 | 3,0,0,0 | 4,2,9,9 | 5,10,10,10 | 6,127,2147483647,9223372036854775807 | 7
CREATE EXTERNAL TABLE $db.ki_rows (id INT, t TINYINT, i INT, b BIGINT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
    LOCATION '$dir/ki'
CREATE TABLE $db.ki (id INT) PARTITIONED BY (t TINYINT, i INT, b BIGINT)
INSERT INTO $db.ki PARTITION (t, i, b) SELECT * FROM $db.ki_rows
@filters SELECT id FROM $db.ki WHERE
? t = -1
? t > 2
? i = 10
? i != 10
? i < 10
? i <= -1
? i >= 2147483647
? i BETWEEN -1 AND 9
? i IN (0, 10)
? i NOT IN (0, 10)
? i IS NULL
? i IS NOT NULL
? i = '10'
? i > 9.5
? b < -1
? b = 9223372036854775807
? t = 2 OR b > 9
? (t, i) IN ((2, 9), (0, 1))
ALTER TABLE $db.ki DROP PARTITION (i < 10)
SHOW PARTITIONS $db.ki

== filters on a date key
@write $dir/kd/rows => 1,1969-12-31 | 2,2024-01-05 | 3,2024-02-29 | 4,9999-12-31 | 5
CREATE EXTERNAL TABLE $db.kd_rows (id INT, d DATE) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '$dir/kd'
CREATE TABLE $db.kd (id INT) PARTITIONED BY (d DATE)
INSERT INTO $db.kd PARTITION (d) SELECT * FROM $db.kd_rows
@filters SELECT id FROM $db.kd WHERE
? d = DATE '2024-01-05'
? d = '2024-01-05'
? d != DATE '2024-01-05'
? d < DATE '2024-01-05'
? d >= DATE '2024-02-29'
? d BETWEEN DATE '1970-01-01' AND DATE '2024-12-31'
? d IN (DATE '1969-12-31', DATE '2024-02-29')
? d IS NULL
? year(d) = 2024
ALTER TABLE $db.kd DROP PARTITION (d < '2024-02-01')
SHOW PARTITIONS $db.kd

== filters on keys of other types
@write $dir/ko/rows => 1,a,a,1.5,1.5,true,2024-01-05 10:00:00 | 2,a%,abc,-10,1e10,false,2024-01-05 10:00:00.5
CREATE EXTERNAL TABLE $db.ko_rows (id INT, v VARCHAR(5), c CHAR(3), n DECIMAL(5, 2), f DOUBLE, y BOOLEAN, ts TIMESTAMP)
    ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '$dir/ko'
CREATE TABLE $db.ko (id INT) PARTITIONED BY (v VARCHAR(5), c CHAR(3), n DECIMAL(5, 2), f DOUBLE, y BOOLEAN, ts TIMESTAMP)
INSERT INTO $db.ko PARTITION (v, c, n, f, y, ts) SELECT * FROM $db.ko_rows
SHOW PARTITIONS $db.ko
@filters SELECT id FROM $db.ko WHERE
? v = 'a'
? v LIKE 'a%'
? c = 'abc'
? c > 'ab'
? n = 1.5
? n < 0
? f > 2
-- Hive 2's metastore takes the value false for true.
[hive-4.0] ? y = true
? ts > TIMESTAMP '2024-01-05 10:00:00'

-- These come last, because the session keeps its transaction manager.
== plain tables under the transaction manager [hive-4.0]
SET hive.support.concurrency=true
SET hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager
SET hive.txn.ext.locking.enabled=true
CREATE EXTERNAL TABLE $db.lk (id INT) PARTITIONED BY (p STRING)
INSERT INTO $db.lk PARTITION (p = 'a') VALUES (1)
ALTER TABLE $db.lk ADD PARTITION (p = 'b')
ALTER TABLE $db.lk DROP PARTITION (p = 'b')
SELECT * FROM $db.lk
@again SELECT id, p FROM $db.lk => 1, a
