/** A Hadoop file system that takes the place of {@code file://}. */
@NullMarked
package io.hintio.hadoop;

import org.jspecify.annotations.NullMarked;
