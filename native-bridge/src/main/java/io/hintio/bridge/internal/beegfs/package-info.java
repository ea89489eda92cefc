/** BeeGFS: stripe layouts through its ioctls. */
@NullMarked
package io.hintio.bridge.internal.beegfs;

import org.jspecify.annotations.NullMarked;
