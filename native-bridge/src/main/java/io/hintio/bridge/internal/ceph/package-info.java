/** CephFS, through the kernel's client or ceph-fuse: stripe layouts in an extended attribute. */
@NullMarked
package io.hintio.bridge.internal.ceph;

import org.jspecify.annotations.NullMarked;
