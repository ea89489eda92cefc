/** The Lustre file system: plain and composite stripe layouts. */
@NullMarked
package io.hintio.bridge.internal.lustre;

import org.jspecify.annotations.NullMarked;
