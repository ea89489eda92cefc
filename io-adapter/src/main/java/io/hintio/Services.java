package io.hintio;

import io.hintio.core.internal.text.Logs;
import io.hintio.core.spi.Component;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** Finds what the class path offers. */
final class Services {
    private Services() {}

    /** The components of a kind. Of several with one name, one from code comes first, and one from the class path last. */
    static <C extends Component> List<C> components(Class<C> kind, List<Component> given, List<C> builtIn) {
        List<Component> all = new ArrayList<>(given);
        all.addAll(builtIn);
        all.addAll(of(kind));
        Map<String, C> byName = new LinkedHashMap<>();
        for (Component component : all) {
            if (kind.isInstance(component)) {
                byName.putIfAbsent(component.name(), kind.cast(component));
            }
        }
        return List.copyOf(byName.values());
    }

    /** Leaves out, with a warning, those that cannot be loaded. */
    static <S> List<S> of(Class<S> kind) {
        List<S> found = new ArrayList<>();
        Iterator<S> providers = ServiceLoader.load(kind, kind.getClassLoader()).iterator();
        while (true) {
            try {
                if (!providers.hasNext()) {
                    return found;
                }
                found.add(providers.next());
            } catch (ServiceConfigurationError | LinkageError broken) {
                Logs.of(Services.class)
                        .warn("Skipping a {} that cannot be loaded: {}", kind.getSimpleName(), broken.toString());
            }
        }
    }
}
