-- Spark SQL. Script.java describes the format.

== databases *
CREATE DATABASE IF NOT EXISTS $db
! CREATE DATABASE $db
CREATE DATABASE $db_a COMMENT 'first' WITH DBPROPERTIES ('k' = 'v')
CREATE SCHEMA $db_b LOCATION '$dir/b'
SHOW DATABASES LIKE '$db*'
ALTER DATABASE $db_a SET DBPROPERTIES ('k' = 'w', 'l' = 'x')
DESCRIBE DATABASE EXTENDED $db_a
DESCRIBE DATABASE $db_b
USE $db_b
SELECT current_database()
CREATE TABLE t USING parquet AS SELECT 1 id
CREATE TABLE h STORED AS TEXTFILE AS SELECT 2 id
USE default
SELECT * FROM $db_b.t, $db_b.h
! DROP DATABASE $db_b
DROP DATABASE $db_b CASCADE
DROP DATABASE $db_a RESTRICT
DROP DATABASE IF EXISTS $db_a
! DROP DATABASE $db_a
CREATE DATABASE $db_b LOCATION '$dir/b'
CREATE TABLE $db_b.h (id INT) STORED AS TEXTFILE
SELECT * FROM $db_b.h
SHOW DATABASES LIKE '$db*'

== create data source tables *
CREATE TABLE $db.ds (id INT COMMENT 'key', s STRING) USING parquet COMMENT 'a table' TBLPROPERTIES ('k' = 'v')
CREATE TABLE IF NOT EXISTS $db.ds (other INT) USING parquet
! CREATE TABLE $db.ds (other INT) USING parquet
INSERT INTO $db.ds VALUES (1, 'a'), (2, 'b')
CREATE TABLE $db.ds_as USING orc AS SELECT * FROM $db.ds
CREATE TABLE $db.ds_parts USING parquet PARTITIONED BY (s) AS SELECT * FROM $db.ds
CREATE TABLE $db.ds_like LIKE $db.ds
SELECT * FROM $db.ds_like
SELECT * FROM $db.ds_as
SELECT * FROM $db.ds_parts
SHOW TABLES IN $db LIKE 'ds*'
SHOW COLUMNS IN $db.ds
DESCRIBE TABLE EXTENDED $db.ds
SHOW CREATE TABLE $db.ds_parts
SHOW TBLPROPERTIES $db.ds ('k')
@again SELECT id, s FROM $db.ds => 1, a | 2, b
@again SELECT id, s FROM $db.ds_as => 1, a | 2, b
@again SELECT id, s FROM $db.ds_parts => 1, a | 2, b

== create data source tables with options
CREATE TABLE $db.opt_nested (id INT, m MAP<STRING, INT>, a ARRAY<STRUCT<x: INT>>) USING orc
INSERT INTO $db.opt_nested SELECT 1, map('k', 2), array(named_struct('x', 3))
SELECT id, m['k'], a[0].x FROM $db.opt_nested
@write $dir/csv/rows.csv => 1;a | 2;b
CREATE TABLE $db.opt_csv (id INT, s STRING) USING csv OPTIONS (sep ';') LOCATION '$dir/csv'
SELECT * FROM $db.opt_csv
CREATE TABLE $db.opt_buckets (id INT, s STRING) USING parquet CLUSTERED BY (id) SORTED BY (s) INTO 2 BUCKETS
INSERT INTO $db.opt_buckets VALUES (1, 'a'), (2, 'b'), (3, 'c')
SELECT * FROM $db.opt_buckets WHERE id = 3
CREATE TABLE $db.opt_types (`Mixed Case` INT, d DECIMAL(9, 2) DEFAULT 1.5, c CHAR(3), v VARCHAR(3), t TIMESTAMP_NTZ,
    b BINARY) USING parquet
INSERT INTO $db.opt_types (`Mixed Case`, c, v) VALUES (1, 'é', 'v')
SELECT * FROM $db.opt_types
DESCRIBE $db.opt_types
@own SELECT id, s FROM $db.opt_csv => 1, a | 2, b

== create Hive tables
CREATE TABLE $db.hv (id INT, s STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' STORED AS TEXTFILE
INSERT INTO $db.hv VALUES (1, 'a'), (2, 'b')
CREATE TABLE $db.hv_as STORED AS ORC AS SELECT * FROM $db.hv
CREATE TABLE $db.hv_parts PARTITIONED BY (s) STORED AS PARQUET AS SELECT * FROM $db.hv
CREATE TABLE $db.hv_like LIKE $db.hv STORED AS SEQUENCEFILE
CREATE EXTERNAL TABLE $db.hv_ext (id INT) STORED AS TEXTFILE LOCATION '$dir/hv_ext'
CREATE TABLE $db.hv_serde (id INT) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'
    WITH SERDEPROPERTIES ('field.delim' = '|') STORED AS INPUTFORMAT 'org.apache.hadoop.mapred.TextInputFormat'
    OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat'
INSERT INTO $db.hv_ext VALUES (3)
SELECT * FROM $db.hv_as
SELECT * FROM $db.hv_parts
SHOW CREATE TABLE $db.hv_ext AS SERDE
SHOW TABLE EXTENDED IN $db LIKE 'hv_serde'
DESCRIBE FORMATTED $db.hv_parts PARTITION (s = 'a')
@again SELECT id, s FROM $db.hv => 1, a | 2, b
@again SELECT id, s FROM $db.hv_as => 1, a | 2, b
@again SELECT id, s FROM $db.hv_parts => 1, a | 2, b
@again SELECT id FROM $db.hv_ext => 3

== insert into data source tables
CREATE TABLE $db.ins (id INT, p STRING, q INT) USING parquet PARTITIONED BY (p, q)
INSERT INTO $db.ins PARTITION (p = 'a', q = 1) VALUES (1)
INSERT INTO $db.ins PARTITION (p = 'a', q) VALUES (2, 2), (3, 3)
INSERT INTO $db.ins (q, p, id) VALUES (1, 'b', 4), (NULL, NULL, 5)
SELECT * FROM $db.ins
INSERT OVERWRITE $db.ins PARTITION (p = 'a', q) VALUES (6, 3)
SELECT * FROM $db.ins
SET spark.sql.sources.partitionOverwriteMode=dynamic
INSERT OVERWRITE $db.ins VALUES (7, 'b', 1), (8, 'c', 1)
RESET spark.sql.sources.partitionOverwriteMode
SHOW PARTITIONS $db.ins
@again SELECT id FROM $db.ins => 5 | 6 | 7 | 8

== insert into Hive tables
CREATE TABLE $db.hins (id INT) PARTITIONED BY (p STRING, q INT) STORED AS TEXTFILE
CREATE TABLE $db.hins_flat (id INT) STORED AS TEXTFILE
INSERT INTO $db.hins PARTITION (p = 'a', q = 1) VALUES (1)
INSERT INTO $db.hins PARTITION (p = 'a', q = 1) VALUES (2)
INSERT INTO $db.hins PARTITION (p, q) VALUES (3, 'b', 1), (4, NULL, 2)
INSERT OVERWRITE $db.hins PARTITION (p = 'b', q = 1) VALUES (5)
INSERT OVERWRITE $db.hins PARTITION (p = 'b', q = 1) IF NOT EXISTS VALUES (6)
FROM $db.hins INSERT INTO $db.hins_flat SELECT id WHERE q = 1 INSERT INTO $db.hins_flat SELECT 10 * id WHERE q = 2
SELECT * FROM $db.hins_flat
INSERT OVERWRITE $db.hins_flat VALUES (7)
INSERT OVERWRITE DIRECTORY '$dir/out' USING csv SELECT * FROM $db.hins_flat
SELECT * FROM $db.hins
@again SELECT id FROM $db.hins => 1 | 2 | 4 | 5
@again SELECT id FROM $db.hins_flat => 7

== load
@write $dir/load/one => 1 | 2
@write $dir/load/two => 3
CREATE TABLE $db.ld (id INT) STORED AS TEXTFILE
CREATE TABLE $db.ld_parts (id INT) PARTITIONED BY (p STRING) STORED AS TEXTFILE
LOAD DATA LOCAL INPATH '$dir/load/one' INTO TABLE $db.ld
LOAD DATA LOCAL INPATH '$dir/load/two' INTO TABLE $db.ld
SELECT * FROM $db.ld
LOAD DATA LOCAL INPATH '$dir/load/two' OVERWRITE INTO TABLE $db.ld
LOAD DATA LOCAL INPATH '$dir/load/one' INTO TABLE $db.ld_parts PARTITION (p = 'a')
LOAD DATA INPATH '$dir/load/two' OVERWRITE INTO TABLE $db.ld_parts PARTITION (p = 'a')
SELECT * FROM $db.ld, $db.ld_parts
@again SELECT id, p FROM $db.ld_parts => 3, a

== alter tables
CREATE TABLE $db.alt (id INT) PARTITIONED BY (p STRING) STORED AS TEXTFILE
INSERT INTO $db.alt PARTITION (p = 'a') VALUES (1)
ALTER TABLE $db.alt ADD COLUMNS (s STRING COMMENT 'new')
ALTER TABLE $db.alt ALTER COLUMN id COMMENT 'key'
ALTER TABLE $db.alt SET TBLPROPERTIES ('k' = 'v', 'l' = 'w')
ALTER TABLE $db.alt UNSET TBLPROPERTIES ('l')
ALTER TABLE $db.alt UNSET TBLPROPERTIES IF EXISTS ('m')
COMMENT ON TABLE $db.alt IS 'altered'
ALTER TABLE $db.alt SET SERDEPROPERTIES ('field.delim' = ',')
INSERT INTO $db.alt PARTITION (p = 'b') VALUES (2, 'x')
ALTER TABLE $db.alt PARTITION (p = 'a') SET SERDEPROPERTIES ('field.delim' = ';')
@write $dir/alt/rows => 3;y
ALTER TABLE $db.alt PARTITION (p = 'a') SET LOCATION '$dir/alt'
SELECT * FROM $db.alt
DESCRIBE $db.alt
SHOW TBLPROPERTIES $db.alt
CREATE TABLE $db.alt_ds (id INT, s STRING) USING csv OPTIONS (sep ';')
ALTER TABLE $db.alt_ds SET LOCATION '$dir/alt'
ALTER TABLE $db.alt_ds ALTER COLUMN s SET DEFAULT 'none'
SELECT * FROM $db.alt_ds
@again SELECT id, s, p FROM $db.alt => 2, x, b | 3, y, a

== add and drop partitions
CREATE TABLE $db.pt (id INT) PARTITIONED BY (p STRING, q INT) STORED AS TEXTFILE
@write $dir/pt/rows => 9
ALTER TABLE $db.pt ADD PARTITION (p = 'a', q = 1) PARTITION (p = 'a', q = 2) PARTITION (p = 'x/y=%', q = 1)
ALTER TABLE $db.pt ADD IF NOT EXISTS PARTITION (p = 'a', q = 1) PARTITION (p = 'b', q = 1) LOCATION '$dir/pt'
! ALTER TABLE $db.pt ADD PARTITION (p = 'c', q = 1) PARTITION (p = 'a', q = 1)
INSERT INTO $db.pt PARTITION (p = 'a', q = 1) VALUES (1)
SELECT * FROM $db.pt
SHOW PARTITIONS $db.pt
SHOW PARTITIONS $db.pt PARTITION (q = 1)
SHOW PARTITIONS $db.pt PARTITION (p = 'x/y=%')
SHOW TABLE EXTENDED IN $db LIKE 'pt' PARTITION (p = 'b', q = 1)
ALTER TABLE $db.pt DROP PARTITION (p = 'a')
ALTER TABLE $db.pt DROP IF EXISTS PARTITION (p = 'none', q = 1), PARTITION (p = 'x/y=%', q = 1) PURGE
! ALTER TABLE $db.pt DROP PARTITION (p = 'none', q = 1)
ALTER TABLE $db.pt ADD PARTITION (p = 'a', q = 1)
SELECT * FROM $db.pt
@again SELECT id, p, q FROM $db.pt => 9, b, 1

== rename a partition
CREATE TABLE $db.rp (id INT) PARTITIONED BY (p STRING) STORED AS TEXTFILE
INSERT INTO $db.rp PARTITION (p = 'a') VALUES (1)
ALTER TABLE $db.rp PARTITION (p = 'a') RENAME TO PARTITION (p = 'b')
ALTER TABLE $db.rp ADD PARTITION (p = 'a')
SELECT * FROM $db.rp
@again SELECT id, p FROM $db.rp => 1, b

== rename a Hive table
CREATE TABLE $db.rh (id INT) PARTITIONED BY (p STRING) STORED AS TEXTFILE
INSERT INTO $db.rh PARTITION (p = 'a') VALUES (1)
ALTER TABLE $db.rh RENAME TO $db.rh_new
CREATE TABLE $db.rh (id INT) PARTITIONED BY (p STRING) STORED AS TEXTFILE
SELECT * FROM $db.rh
SELECT * FROM $db.rh_new
! ALTER TABLE $db.rh RENAME TO $db.rh_new
@again SELECT id, p FROM $db.rh_new => 1, a

== rename an external table
CREATE TABLE $db.re USING parquet LOCATION '$dir/re' AS SELECT 1 id
ALTER TABLE $db.re RENAME TO $db.re_new
SELECT * FROM $db.re_new
@again SELECT id FROM $db.re_new => 1

-- Directly on Hive 4, Spark 4.1 loses the rows of a renamed table and refuses TRUNCATE, so these have no reference there.
== rename a data source table [spark-3.5] *
CREATE TABLE $db.rd (id INT) USING parquet
INSERT INTO $db.rd VALUES (1)
ALTER TABLE $db.rd RENAME TO $db.rd_new
SELECT * FROM $db.rd_new
INSERT INTO $db.rd_new VALUES (2)
CREATE TABLE $db.rd (id INT) USING parquet
SELECT * FROM $db.rd
@again SELECT id FROM $db.rd_new => 1 | 2

== truncate [spark-3.5] *
CREATE TABLE $db.tr USING parquet AS SELECT 1 id
CREATE TABLE $db.tr_parts (id INT) PARTITIONED BY (p STRING) STORED AS TEXTFILE
INSERT INTO $db.tr_parts PARTITION (p) VALUES (1, 'a'), (2, 'b')
TRUNCATE TABLE $db.tr
TRUNCATE TABLE $db.tr_parts PARTITION (p = 'a')
SELECT * FROM $db.tr
SELECT * FROM $db.tr_parts
CREATE TABLE $db.tr_ext USING parquet LOCATION '$dir/tr' AS SELECT 1 id
! TRUNCATE TABLE $db.tr_ext
@again SELECT id FROM $db.tr =>
@again SELECT id, p FROM $db.tr_parts => 2, b

== drop and create again *
CREATE TABLE $db.dr USING parquet AS SELECT 1 id
CREATE TABLE $db.dr_hive STORED AS TEXTFILE AS SELECT 1 id
CREATE TABLE $db.dr_ext USING parquet LOCATION '$dir/dr' AS SELECT 1 id
DROP TABLE $db.dr
DROP TABLE $db.dr_hive PURGE
DROP TABLE $db.dr_ext
DROP TABLE IF EXISTS $db.dr
! DROP TABLE $db.dr
! SELECT * FROM $db.dr
CREATE TABLE $db.dr (id INT) USING parquet
CREATE TABLE $db.dr_hive (id INT) STORED AS TEXTFILE
CREATE TABLE $db.dr_ext USING parquet LOCATION '$dir/dr'
SELECT * FROM $db.dr
SELECT * FROM $db.dr_hive
SELECT * FROM $db.dr_ext
@again SELECT id FROM $db.dr_hive =>

== drop an external table that asks for a purge
CREATE EXTERNAL TABLE $db.pg_far (id INT) STORED AS TEXTFILE LOCATION '$dir/pg'
    TBLPROPERTIES ('external.table.purge' = 'true')
INSERT INTO $db.pg_far VALUES (1)
DROP TABLE $db.pg_far
CREATE EXTERNAL TABLE $db.pg_far (id INT) STORED AS TEXTFILE LOCATION '$dir/pg'
SELECT * FROM $db.pg_far

== repair
@write $dir/rep/p=a/rows => 1
@write $dir/rep/p=b/rows => 2
CREATE EXTERNAL TABLE $db.rep (id INT) PARTITIONED BY (p STRING) STORED AS TEXTFILE LOCATION '$dir/rep'
MSCK REPAIR TABLE $db.rep
SELECT * FROM $db.rep
@delete $dir/rep/p=a
@write $dir/rep/p=c/rows => 3
REPAIR TABLE $db.rep SYNC PARTITIONS
@write $dir/rep/p=d/rows => 4
ALTER TABLE $db.rep RECOVER PARTITIONS
REFRESH TABLE $db.rep
SHOW PARTITIONS $db.rep
@again SELECT id, p FROM $db.rep => 2, b | 3, c | 4, d

== analyze
CREATE TABLE $db.an (id INT, s STRING, p STRING) USING parquet PARTITIONED BY (p)
INSERT INTO $db.an VALUES (1, 'x', 'a'), (2, NULL, 'a'), (3, 'yy', 'b')
ANALYZE TABLE $db.an COMPUTE STATISTICS NOSCAN
ANALYZE TABLE $db.an PARTITION (p) COMPUTE STATISTICS
ANALYZE TABLE $db.an COMPUTE STATISTICS FOR COLUMNS id, s
DESCRIBE EXTENDED $db.an id
DESCRIBE EXTENDED $db.an PARTITION (p = 'a')
INSERT INTO $db.an VALUES (4, 'z', 'a')
DESCRIBE EXTENDED $db.an id
CACHE TABLE $db.an
SELECT count(*) FROM $db.an
UNCACHE TABLE $db.an
@again SELECT count(*) FROM $db.an => 4

== views *
CREATE TABLE $db.vt STORED AS TEXTFILE AS SELECT 1 id, 'a' s
CREATE VIEW $db.v (n COMMENT 'number', s) COMMENT 'a view' TBLPROPERTIES ('k' = 'v') AS SELECT id, s FROM $db.vt
CREATE VIEW IF NOT EXISTS $db.v AS SELECT 0
USE $db
CREATE VIEW v_bare AS WITH c AS (SELECT * FROM vt) SELECT id, 'vt' label FROM c
CREATE VIEW v_nested AS SELECT spark_catalog.$db.v.n FROM spark_catalog.$db.v JOIN v_bare ON n = id
USE default
SELECT * FROM $db.v_nested
SELECT * FROM $db.v_bare
CREATE OR REPLACE VIEW $db.v_other AS SELECT id + 1 id FROM $db.vt
CREATE OR REPLACE VIEW $db.v_other AS SELECT id + 2 id FROM $db.vt
SELECT * FROM $db.v_other
ALTER VIEW $db.v_other AS SELECT id + 3 id FROM $db.vt
ALTER VIEW $db.v_other SET TBLPROPERTIES ('k' = 'v')
ALTER VIEW $db.v_other UNSET TBLPROPERTIES ('k')
SELECT * FROM $db.v_other
SHOW VIEWS IN $db LIKE 'v*'
SHOW CREATE TABLE $db.v
DESCRIBE EXTENDED $db.v_bare
! DROP TABLE $db.v_other
DROP VIEW $db.v_other
DROP VIEW IF EXISTS $db.v_other
@own SELECT n FROM $db.v_nested => 1
@own SELECT id, label FROM $db.v_bare => 1, vt

== rename a view
CREATE VIEW $db.rv AS SELECT 1 id
ALTER VIEW $db.rv RENAME TO $db.rv_new
SELECT * FROM $db.rv_new

== Java functions
CREATE FUNCTION $db.jf AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper'
CREATE FUNCTION IF NOT EXISTS $db.jf AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFLower'
! CREATE FUNCTION $db.jf AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFLower'
SELECT $db.jf('aB')
CREATE OR REPLACE FUNCTION $db.jf AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFLower'
REFRESH FUNCTION $db.jf
CREATE VIEW $db.jf_view AS SELECT $db.jf('aB') s
SELECT * FROM $db.jf_view
SHOW USER FUNCTIONS IN $db LIKE 'j*'
DESCRIBE FUNCTION $db.jf
CREATE FUNCTION $db.jf_gone AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper'
DROP FUNCTION $db.jf_gone
DROP FUNCTION IF EXISTS $db.jf_gone
! SELECT $db.jf_gone('a')
@own SELECT s FROM $db.jf_view => ab

== SQL functions [spark-4.1] *
CREATE TABLE $db.ft STORED AS TEXTFILE AS SELECT 1 id, 'owner' s
CREATE FUNCTION $db.f() RETURNS STRING RETURN SELECT max(s) FROM $db.ft
CREATE FUNCTION $db.f_table(lowest INT DEFAULT 0) RETURNS TABLE (s STRING) RETURN SELECT s FROM $db.ft WHERE id > lowest
CREATE VIEW $db.f_view AS SELECT $db.f() s
SELECT $db.f()
SELECT * FROM $db.f_view
-- Spark looks for a function's unqualified names, and for a table function, in the caller's database.
USE $db
CREATE FUNCTION f_bare() RETURNS STRING RETURN concat(f(), (SELECT max(id) FROM ft))
SELECT f_bare()
SELECT * FROM f_table()
USE default
CREATE OR REPLACE FUNCTION $db.f() RETURNS STRING RETURN SELECT upper(max(s)) FROM $db.ft
SHOW USER FUNCTIONS IN $db LIKE 'f*'
@own SELECT $db.f() => OWNER
@own SELECT s FROM $db.f_view => OWNER

== filters on a text key *
CREATE TABLE $db.ks (id INT, p STRING) USING parquet PARTITIONED BY (p)
INSERT INTO $db.ks VALUES (1, 'a'), (2, 'ab'), (3, 'a%'), (4, 'a_'), (5, 'a.'), (6, 'a.*'), (7, 'a%b'), (8, 'a_b'),
    (9, 'a.b'), (10, 'axb'), (11, 'A'), (12, 'b a'), (13, "it's"), (14, 'say "a"'), (15, 'a\\b'), (16, 'a/b=c'),
    (17, '007'), (18, '7'), (19, NULL), (20, 'a+b'), (21, 'a(b'), (22, '100%'), (23, 'a*')
SHOW PARTITIONS $db.ks
@filters SELECT id FROM $db.ks WHERE
? p = 'a'
? p = 'A'
? p = 'a%'
? p = 'a.*'
? p = "it's"
? p = 'say "a"'
? p = 'a\\b'
? p = 'a/b=c'
? p = '7'
[spark-3.5] ? p = 7
? p = ''
? p <=> 'a'
? p != 'a'
? p < 'a_'
? p <= 'a%'
? p > 'a.'
? p >= 'b'
? 'ab' > p
? p BETWEEN 'a' AND 'a_'
? p IN ('a', 'a%', 'b a', NULL)
? p NOT IN ('a', 'a_')
? p IN ('a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j', 'k', 'a_b')
? p IS NULL
? p IS NOT NULL
? p LIKE 'a%'
? p LIKE '%b'
? p LIKE '%a%'
? p LIKE 'a_'
? p LIKE 'a_b'
? p LIKE 'a%b'
? p LIKE 'a.%'
? p LIKE 'a\\%%'
? p LIKE 'a\\_%'
? p NOT LIKE 'a%'
? p ILIKE 'A'
? p RLIKE '^a.$'
? startswith(p, 'a_')
? startswith(p, 'a%')
? startswith(p, 'a.')
? startswith(p, 'a*')
? startswith(p, 'a+')
? startswith(p, 'a(')
? endswith(p, '%')
? endswith(p, '.b')
? contains(p, '_')
? contains(p, '.*')
? contains(p, ' ')
? contains(p, '/')
? contains(p, "'")
? p LIKE 'a%' AND p > 'a.' OR p = '7'
? NOT (p = 'a' OR p > 'a_')
? upper(p) = 'A'

== filters on integer keys
CREATE TABLE $db.ki (id INT, t TINYINT, i INT, b BIGINT) USING parquet PARTITIONED BY (t, i, b)
INSERT INTO $db.ki VALUES (1, -128, -2147483648, -9000000000), (2, -1, -1, -1), (3, 0, 0, 0), (4, 2, 9, 9),
    (5, 10, 10, 10), (6, 127, 2147483647, 9223372036854775807), (7, NULL, NULL, NULL)
@filters SELECT id FROM $db.ki WHERE
? t = -1
? t > 2
? i = 10
? i != 10
? i < 10
? i <= -1
? i > 9
? i >= 2147483647
? i BETWEEN -1 AND 9
? i IN (0, 10)
? i NOT IN (0, 10)
? i IS NULL
? i IS NOT NULL
? i = '10'
? i > 9.5
? i LIKE '1%'
? b < -1
? b = 9223372036854775807
? t = 2 OR b > 9
? t >= 0 AND i < 10

-- Hive 2's metastore cannot combine these two, so Spark 3.5 has no reference.
== filters on keys of two types [spark-4.1]
CREATE TABLE $db.km USING parquet PARTITIONED BY (p, q) AS VALUES (1, 'ab', 1), (2, 'ab', 2), (3, 'b', 1) t(id, p, q)
SELECT id FROM $db.km WHERE p LIKE 'a%' AND q = 1

== filters on a date key
CREATE TABLE $db.kd (id INT, d DATE) USING parquet PARTITIONED BY (d)
INSERT INTO $db.kd VALUES (1, DATE '1969-12-31'), (2, DATE '2024-01-05'), (3, DATE '2024-02-29'),
    (4, DATE '9999-12-31'), (5, NULL)
@filters SELECT id FROM $db.kd WHERE
? d = DATE '2024-01-05'
? d = '2024-1-5'
? d != DATE '2024-01-05'
? d < DATE '2024-01-05'
? d <= DATE '2024-01-05'
? d > DATE '2024-01-05'
? d >= DATE '2024-02-29'
? d BETWEEN DATE '1970-01-01' AND DATE '2024-12-31'
? d IN (DATE '1969-12-31', DATE '2024-02-29')
? d NOT IN (DATE '1969-12-31', DATE '2024-02-29')
? d IS NULL
? year(d) = 2024

== filters on keys of other types
CREATE TABLE $db.ko (id INT) PARTITIONED BY (v VARCHAR(5), c CHAR(3), n DECIMAL(5, 2), f DOUBLE, y BOOLEAN, ts TIMESTAMP)
    STORED AS TEXTFILE
INSERT INTO $db.ko VALUES (1, 'a', 'a', 1.5, 1.5, true, TIMESTAMP '2024-01-05 10:00:00'),
    (2, 'a%', 'abc', -10, 1e10, false, TIMESTAMP '2024-01-05 10:00:00.5')
SHOW PARTITIONS $db.ko
@filters SELECT id FROM $db.ko WHERE
? v = 'a'
? v LIKE 'a%'
? c = 'a'
? c > 'ab'
? n = 1.5
? n < 0
? f > 2
? y
? y = false
? ts = TIMESTAMP '2024-01-05 10:00:00'
? ts > TIMESTAMP '2024-01-05 10:00:00'
