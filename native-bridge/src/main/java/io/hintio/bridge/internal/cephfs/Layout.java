package io.hintio.bridge.internal.cephfs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.bridge.internal.ceph.CephStripes;
import io.hintio.core.Errno;
import io.hintio.core.Info;
import java.util.Map;

/** How a file's bytes are spread over objects, and in which pool those are. The client knows it without asking. */
record Layout(CephStripes stripes, String pool) {
    private static final String UNIT = "striping_unit";
    private static final String FACTOR = "striping_factor";
    private static final String POOL = "hintio_data_pool";
    private static final int MAX_POOL_NAME_BYTES = 1024;

    private interface Query {
        int ask(int[] unit, int[] count, int[] objectSize, int[] pool);
    }

    static Layout ofFile(Client client, int descriptor) {
        return of(
                client,
                (unit, count, size, pool) ->
                        LibCephFs.ceph_get_file_layout(client.mount, descriptor, unit, count, size, pool));
    }

    static Layout ofPath(Client client, byte[] path) {
        return of(
                client,
                (unit, count, size, pool) ->
                        LibCephFs.ceph_get_path_layout(client.mount, path, unit, count, size, pool));
    }

    private static Layout of(Client client, Query query) {
        int[] unit = new int[1];
        int[] count = new int[1];
        int[] objectSize = new int[1];
        int[] pool = new int[1];
        Results.check(query.ask(unit, count, objectSize, pool));
        byte[] name = new byte[MAX_POOL_NAME_BYTES + 1];
        // The pool may be newer than the client's map of the pools, and so have no known name. Its number then serves,
        // since Ceph accepts that wherever it accepts the name.
        boolean named = LibCephFs.ceph_get_pool_name(client.mount, pool[0], name, MAX_POOL_NAME_BYTES) > 0;
        return new Layout(
                new CephStripes(Integer.toUnsignedLong(unit[0]), count[0], Integer.toUnsignedLong(objectSize[0])),
                named ? CStrings.toText(name) : Integer.toString(pool[0]));
    }

    Info toInfo() {
        return Info.empty()
                .with(UNIT, stripes.unitBytes())
                .with(FACTOR, stripes.count())
                .with(POOL, pool);
    }

    /** The layout that the hints ask for. Zero, or an empty pool, leaves that part to the directory. */
    record Wanted(long unitBytes, int count, String pool) {
        /** Leaves out what CephFS would not take, and adds the reason to {@code refused}. */
        static Wanted by(Info hints, Map<String, String> refused) {
            long unit = hints.get(UNIT).map(Long::parseLong).orElse(0L);
            int count = hints.get(FACTOR).map(Integer::parseInt).orElse(0);
            if (!CephStripes.takesUnit(unit)) {
                refused.put(UNIT, CephStripes.UNIT_RULE);
                unit = 0;
            }
            if (count < 0) {
                refused.put(FACTOR, CephStripes.COUNT_RULE);
                count = 0;
            }
            return new Wanted(unit, count, hints.get(POOL).orElse(""));
        }

        boolean isEmpty() {
            return unitBytes == 0 && count == 0 && pool.isEmpty();
        }

        /**
         * Changes the layout of a file that is still empty. The stripes and the pool are set separately, so that a
         * refusal of one does not lose the other. Blocks.
         */
        void applyTo(Client client, int descriptor, Map<String, String> refused) {
            Layout inherited = ofFile(client, descriptor);
            CephStripes stripes = inherited.stripes.changedTo(unitBytes, count);
            int result = stripes.equals(inherited.stripes)
                    ? 0
                    : set(client, descriptor, CephStripes.ATTRIBUTE, stripes.text());
            if (result < 0 && unitBytes != 0) {
                refused.put(UNIT, refusal(result));
            }
            if (result < 0 && count != 0) {
                refused.put(FACTOR, refusal(result));
            }
            result = pool.isEmpty() || pool.equals(inherited.pool)
                    ? 0
                    : set(client, descriptor, CephStripes.ATTRIBUTE + ".pool", pool);
            if (result < 0) {
                boolean unknown = Results.is(result, Errno.EINVAL) || Results.is(result, Errno.ENOENT);
                refused.put(POOL, unknown ? "this file system has no data pool " + pool : refusal(result));
            }
        }

        private static int set(Client client, int descriptor, String attribute, String text) {
            byte[] value = text.getBytes(UTF_8);
            return LibCephFs.ceph_fsetxattr(
                    client.mount, descriptor, CStrings.ofText(attribute), value, value.length, 0);
        }

        private static String refusal(int result) {
            return Results.is(result, Errno.EACCES) || Results.is(result, Errno.EPERM)
                    ? "setting a layout needs the flag p in the Ceph user's mds caps"
                    : "CephFS refused the layout: " + Results.failure(result).reason();
        }
    }
}
