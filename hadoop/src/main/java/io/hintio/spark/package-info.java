/** hintio's plugin and commit protocol for Spark 3.5 and 4, which are part of the bundle. */
@NullMarked
package io.hintio.spark;

import org.jspecify.annotations.NullMarked;
