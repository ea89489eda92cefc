package io.hintio.bridge.internal.mpi;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/**
 * The constants that MPI's header would have compiled in, which differ between its three binary interfaces.
 *
 * @param version the first line of the library's description of itself
 */
record Abi(
        String version,
        int handleBytes,
        long world,
        long byteType,
        long errorsReturn,
        long statusesIgnore,
        int anySource,
        int threadFunneled,
        int threadMultiple) {
    private static final int MAX_VERSION_STRING = 8192;
    private static final Pattern MPICH_FAMILY = Pattern.compile("MPICH|MVAPICH|^Intel");

    /**
     * Asks the library, which need not be initialized.
     *
     * @throws HintIOException {@code CONFIGURATION} for a library whose constants are unknown
     */
    static Abi of(NativeLibrary library) {
        if (address(library, "MPI_Get_library_version").isEmpty()) {
            throw new HintIOException(
                    ErrorClass.CONFIGURATION, library.getFile() + " is not a library of MPI 3 or later");
        }
        byte[] text = new byte[MAX_VERSION_STRING + 1];
        library.getFunction("MPI_Get_library_version").invokeInt(new Object[] {text, new int[1]});
        String description = Native.toString(text);
        String version = description
                .lines()
                .findFirst()
                .orElse("")
                .replaceAll("\\s+", " ")
                .split(",", 2)[0];
        if (hasStandardAbi(library)) {
            return new Abi(version, Long.BYTES, 0x101, 0x247, 0x143, 0, -1, 1024, 4096);
        }
        OptionalLong world = address(library, "ompi_mpi_comm_world");
        if (world.isPresent()) {
            long byteType = address(library, "ompi_mpi_byte").orElseThrow();
            long errorsReturn = address(library, "ompi_mpi_errors_return").orElseThrow();
            return new Abi(version, Long.BYTES, world.getAsLong(), byteType, errorsReturn, 0, -1, 1, 3);
        }
        if (MPICH_FAMILY.matcher(description).find()) {
            return new Abi(version, Integer.BYTES, 0x44000000, 0x4c00010d, 0x54000001, 1, -2, 1, 3);
        }
        throw new HintIOException(
                ErrorClass.CONFIGURATION,
                library.getFile() + " (" + version
                        + ") has neither MPICH's, Open MPI's nor the MPI 5 binary interface");
    }

    /** MPICH 5's ordinary library has the function too, and answers -1. */
    private static boolean hasStandardAbi(NativeLibrary library) {
        int[] major = {-1};
        if (address(library, "MPI_Abi_get_version").isPresent()) {
            library.getFunction("MPI_Abi_get_version").invokeInt(new Object[] {major, new int[1]});
        }
        return major[0] == 1;
    }

    private static OptionalLong address(NativeLibrary library, String symbol) {
        try {
            return OptionalLong.of(Pointer.nativeValue(library.getGlobalVariableAddress(symbol)));
        } catch (UnsatisfiedLinkError absent) {
            return OptionalLong.empty();
        }
    }
}
