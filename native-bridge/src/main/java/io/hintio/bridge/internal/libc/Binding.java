package io.hintio.bridge.internal.libc;

import com.sun.jna.FromNativeConverter;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.ToNativeConverter;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;

/**
 * Binds a class's native methods to the C library's functions of the same names.
 *
 * <p>{@link Native#register} would run {@code ldconfig} in a child process, and would keep the class loader for ever
 * through a thread, a thread-local and a global reference for each method. So this makes that method's last step
 * itself, and uses the whole of it only where JNA's private members are closed or have changed.
 */
public final class Binding {
    private static final int DEFAULT_OPEN_FLAGS = -1;
    private static final int C_CONVENTION = 0;

    private final Map<Class<?>, Passing> passings;
    private final long process;
    private final Method findSymbol;
    private final Method registerMethod;

    /** JNA's number for the conversion of a Java type, and libffi's description of the result. */
    private record Passing(int conversion, long type) {}

    private Binding() throws ReflectiveOperationException {
        passings = Map.of(
                int.class, passing("CVT_DEFAULT", "ffi_type_sint32"),
                long.class, passing("CVT_DEFAULT", "ffi_type_sint64"),
                byte[].class, passing("CVT_ARRAY_BYTE", "ffi_type_pointer"),
                long[].class, passing("CVT_ARRAY_LONG", "ffi_type_pointer"),
                ByteBuffer.class, passing("CVT_BUFFER", "ffi_type_pointer"));
        process = (Long) method("open", String.class, int.class).invoke(null, null, DEFAULT_OPEN_FLAGS);
        findSymbol = method("findSymbol", long.class, String.class);
        registerMethod = method(
                "registerMethod",
                Class.class,
                String.class,
                String.class,
                int[].class,
                long[].class,
                long[].class,
                int.class,
                long.class,
                long.class,
                Method.class,
                long.class,
                int.class,
                boolean.class,
                ToNativeConverter[].class,
                FromNativeConverter.class,
                String.class);
    }

    /** The methods may take and give ints and longs, and take buffers and arrays of bytes or longs. */
    public static void toLibc(Class<?> calls) {
        try {
            Binding binding = new Binding();
            for (Method call : calls.getDeclaredMethods()) {
                if (Modifier.isNative(call.getModifiers())) {
                    binding.bind(call);
                }
            }
        } catch (ReflectiveOperationException | InaccessibleObjectException | SecurityException otherJna) {
            Native.register(calls, Platform.C_LIBRARY_NAME);
        }
    }

    private void bind(Method call) throws ReflectiveOperationException {
        Class<?>[] parameters = call.getParameterTypes();
        int[] conversions = new int[parameters.length];
        long[] types = new long[parameters.length];
        for (int i = 0; i < parameters.length; i++) {
            Passing parameter = Objects.requireNonNull(passings.get(parameters[i]));
            conversions[i] = parameter.conversion();
            types[i] = parameter.type();
        }
        Passing result = Objects.requireNonNull(passings.get(call.getReturnType()));
        // JNA needs the method, the converters and the encoding only for other types than these.
        registerMethod.invoke(
                null,
                call.getDeclaringClass(),
                call.getName(),
                MethodType.methodType(call.getReturnType(), parameters).toMethodDescriptorString(),
                conversions,
                types,
                types,
                result.conversion(),
                result.type(),
                result.type(),
                null,
                findSymbol.invoke(null, process, call.getName()),
                C_CONVENTION,
                false,
                new ToNativeConverter[parameters.length],
                null,
                "UTF-8");
    }

    private static Passing passing(String conversion, String type) throws ReflectiveOperationException {
        // This comes first, since it loads JNA's native library, which sets the types.
        int number = (Integer) constant(Native.class, conversion);
        Class<?> types =
                Class.forName(Structure.class.getName() + "$FFIType$FFITypes", true, Native.class.getClassLoader());
        return new Passing(number, Pointer.nativeValue((Pointer) constant(types, type)));
    }

    private static Object constant(Class<?> owner, String name) throws ReflectiveOperationException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        Object value = field.get(null);
        if (value == null) {
            throw new NoSuchFieldException(name);
        }
        return value;
    }

    private static Method method(String name, Class<?>... parameters) throws NoSuchMethodException {
        Method method = Native.class.getDeclaredMethod(name, parameters);
        method.setAccessible(true);
        return method;
    }
}
