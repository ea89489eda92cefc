/** The Lustre file system: stripe layouts through its ioctls. */
@NullMarked
package io.hintio.bridge.internal.lustre;

import org.jspecify.annotations.NullMarked;
