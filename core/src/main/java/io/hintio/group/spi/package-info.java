/** How the messages of a group travel between processes. */
@NullMarked
package io.hintio.group.spi;

import org.jspecify.annotations.NullMarked;
