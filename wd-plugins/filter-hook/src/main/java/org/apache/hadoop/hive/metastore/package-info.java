/** The two types that hooks link against, under Hive's names, in a form that fits the hooks of Hive 2.3 to 4.2. */
@NullMarked
package org.apache.hadoop.hive.metastore;

import org.jspecify.annotations.NullMarked;
