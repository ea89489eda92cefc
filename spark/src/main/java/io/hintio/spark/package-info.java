/** Collective I/O for the tasks of a Spark barrier stage. */
@NullMarked
package io.hintio.spark;

import org.jspecify.annotations.NullMarked;
