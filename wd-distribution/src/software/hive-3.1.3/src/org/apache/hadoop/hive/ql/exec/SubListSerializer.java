package org.apache.hadoop.hive.ql.exec;

import org.apache.hive.com.esotericsoftware.kryo.serializers.CollectionSerializer;

/**
 * Takes the place of a nested class in hive-exec 3.1.3. The original looks for a JDK field that went away after Java 8,
 * and with it fails everything that uses Kryo, such as get_partitions_by_expr.
 */
class SerializationUtilities$ArrayListSubListSerializer extends CollectionSerializer {}
