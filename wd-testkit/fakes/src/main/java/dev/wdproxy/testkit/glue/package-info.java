/** Fakes of AWS Glue and S3, for the real SDK to talk to. */
@NullMarked
package dev.wdproxy.testkit.glue;

import org.jspecify.annotations.NullMarked;
