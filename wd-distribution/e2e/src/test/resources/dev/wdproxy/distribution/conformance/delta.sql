-- Delta Lake in Spark's session catalog. Script.java describes the format.

== create and change
CREATE TABLE $db.t (id INT, p STRING) USING delta PARTITIONED BY (p)
! CREATE TABLE $db.t (other INT) USING delta
INSERT INTO $db.t VALUES (1, 'a'), (2, 'b')
DELETE FROM $db.t WHERE p = 'b'
ALTER TABLE $db.t ADD COLUMNS (s STRING)
SELECT * FROM $db.t WHERE p LIKE 'a%'
SHOW TABLES IN $db
DESCRIBE $db.t
@again SELECT id, p FROM $db.t => 1, a

== replace and drop an external table
CREATE TABLE $db.e USING delta LOCATION '$dir/e' AS SELECT 1 id
REPLACE TABLE $db.e (n INT) USING delta LOCATION '$dir/e'
INSERT INTO $db.e VALUES (2)
DROP TABLE $db.e
CREATE TABLE $db.e USING delta LOCATION '$dir/e'
SELECT * FROM $db.e

== drop and create again
CREATE TABLE $db.dr USING delta AS SELECT 1 id
DROP TABLE $db.dr
CREATE TABLE $db.dr (n INT) USING delta
SELECT * FROM $db.dr

== rename
CREATE TABLE $db.rn USING delta AS SELECT 1 id
ALTER TABLE $db.rn RENAME TO $db.rn_new
SELECT * FROM $db.rn_new
@again SELECT id FROM $db.rn_new => 1

== convert
CREATE TABLE $db.cv USING parquet AS SELECT 1 id
CONVERT TO DELTA $db.cv NO STATISTICS
SELECT * FROM $db.cv
