/** How the messages of a group travel between processes. */
@NullMarked
package io.hintio.group.internal.transport;

import org.jspecify.annotations.NullMarked;
