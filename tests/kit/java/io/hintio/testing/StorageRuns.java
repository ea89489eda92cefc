package io.hintio.testing;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Makes the runs of a test that is marked {@link OnStorage}. */
final class StorageRuns implements TestTemplateInvocationContextProvider {
    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return true;
    }

    /** A test for one guest's storage has no run elsewhere. */
    @Override
    public boolean mayReturnZeroTestTemplateInvocationContexts(ExtensionContext context) {
        return true;
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        Method test = context.getRequiredTestMethod();
        OnStorage on = AnnotationSupport.findAnnotation(test, OnStorage.class).orElseThrow();
        List<Storage> storages = new ArrayList<>(List.of(on.value()));
        storages.addAll(List.of(on.unmounted()));
        if (on.everyClient()) {
            storages.addAll(List.of(Storage.KERNEL_CEPHFS, Storage.SMB, Storage.GLUSTERFS));
        }
        if (Effort.LONG) {
            storages.addAll(List.of(on.inLongRun()));
        }
        Object[] variants = Stream.of(test.getParameterTypes())
                .filter(Class::isEnum)
                .findFirst()
                .<Object[]>map(Class::getEnumConstants)
                .orElse(new Object[] {""});
        return Setup.of(storages, List.of(on.drivers()))
                .flatMap(setup -> Stream.of(variants).map(variant -> new Run(setup, variant)));
    }

    private static final class Run
            implements TestTemplateInvocationContext, BeforeEachCallback, ParameterResolver, AfterEachCallback {
        private final Setup setup;
        private final Object variant;
        private Clients clients;

        Run(Setup setup, Object variant) {
            this.setup = setup;
            this.variant = variant;
        }

        @Override
        public String getDisplayName(int index) {
            return (setup + " " + variant).strip();
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(this);
        }

        @Override
        public void beforeEach(ExtensionContext context) {
            clients = new Clients(setup);
            clients.requireDriver();
        }

        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            Class<?> type = parameter.getParameter().getType();
            return type == Clients.class || type.isEnum();
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType().isEnum() ? variant : clients;
        }

        @Override
        public void afterEach(ExtensionContext context) {
            if (clients != null) {
                clients.close();
            }
            // Maven's report numbers the runs of a test, and does not name them.
            context.getExecutionException().ifPresent(failure -> failure.addSuppressed(new Note(getDisplayName(0))));
        }
    }

    private static final class Note extends Exception {
        private static final long serialVersionUID = 1;

        Note(String run) {
            super("on " + run, null, false, false);
        }
    }
}
