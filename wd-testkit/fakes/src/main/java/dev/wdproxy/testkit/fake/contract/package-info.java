/** One suite of tests that the fakes and real metastores both pass, so that a fake cannot drift from Hive. */
@NullMarked
package dev.wdproxy.testkit.fake.contract;

import org.jspecify.annotations.NullMarked;
