/** What the file systems with stripe layouts share: the system calls, and the creation of a file. */
@NullMarked
package io.hintio.bridge.internal.striping;

import org.jspecify.annotations.NullMarked;
