/** What a driver or a file system implements. Both are found by {@link java.util.ServiceLoader}. */
@NullMarked
package io.hintio.spi;

import org.jspecify.annotations.NullMarked;
