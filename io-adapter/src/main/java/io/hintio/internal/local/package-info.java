/** The {@code local:} file system: each rank's own files on its node's drives, with copies on a paired device. */
@NullMarked
package io.hintio.internal.local;

import org.jspecify.annotations.NullMarked;
