package io.hintio.netcdf;

import static io.hintio.internal.array.Shapes.invalid;

import io.hintio.ParallelFile;
import io.hintio.array.ElementType;
import io.hintio.netcdf.Variable.Source;
import io.hintio.netcdf.Variable.Target;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * An open file in one of netCDF's classic formats: named variables with shared dimensions and attributes. It is usable
 * until the file is closed. It does not read netCDF-4, convert types, or change a schema once the file is made.
 *
 * <p>On a file that a group opened, every method that returns a {@code Mono} is collective, except {@link #read}. Each
 * behaves as {@link ParallelFile} describes: work starts at each subscription, signals come on the file's event loop,
 * values are lent until the signal, and a cancel breaks the group. The calls of one {@code NetCdf} run in the order of
 * their subscriptions. Let them end before making a collective call of the file itself, other than its close.
 *
 * <p>Other programs see only what is whole. A new file gets its header once its variables of fixed size are written, and
 * new records are counted once all their variables are. {@link #sync} and the file's close give the fill value to whatever
 * is missing, and show the rest. A file that is aborted, or whose program is killed, keeps what it showed.
 */
public final class NetCdf {
    private static final int NAMES_SHOWN = 20;

    private final Dataset dataset;
    private final Map<String, Variable> variables = new LinkedHashMap<>();

    private NetCdf(Dataset dataset) {
        this.dataset = dataset;
        dataset.header
                .variables()
                .forEach(entry -> variables.put(entry.name(), new Variable(entry, dataset.progress::records)));
    }

    /** A schema without definitions, for the format CDF-5. */
    public static Schema schema() {
        return new Schema(null, draft -> {});
    }

    /**
     * Empties the file and makes it a netCDF file of this schema. It fails with {@code ARG} if the schema is invalid,
     * with {@code NOT_SAME} if the ranks' schemas differ, and with {@code AMODE} in mode {@code APPEND}; the file is then
     * unchanged.
     */
    public static Mono<NetCdf> create(ParallelFile file, Schema schema) {
        return Mono.defer(() -> new Opening(file).create(schema::draft)).map(NetCdf::new);
    }

    /**
     * Reads the header on one rank, which tells the others. In mode {@code READ_WRITE} the result can also change values
     * and append records. It fails with {@code BAD_FILE} if the header is damaged or past a limit, with {@code END_OF_FILE}
     * if it is cut short, and with {@code UNSUPPORTED_OPERATION} for netCDF-4. A handle that may write reads the header
     * only once, and all its results see each other's writes.
     */
    public static Mono<NetCdf> open(ParallelFile file) {
        return Mono.defer(() -> new Opening(file).open()).map(NetCdf::new);
    }

    /** The file's format. */
    public Format format() {
        return dataset.header.format();
    }

    /** The length of each dimension by its name, in the file's order. That of the record dimension is {@link #records}. */
    public Map<String, Long> dimensions() {
        Map<String, Long> lengths = new LinkedHashMap<>();
        dataset.header.dimensions().forEach(one -> lengths.put(one.name(), one.isRecords() ? records() : one.length()));
        return Collections.unmodifiableMap(lengths);
    }

    /** The records that the file had at the open, and those begun here since. It is the number of the next to append. */
    public long records() {
        return dataset.progress.records();
    }

    /** The attributes of the file as a whole, by name. */
    public Map<String, Attribute> attributes() {
        return dataset.header.attributes();
    }

    /** The variables by name, in the file's order. */
    public Map<String, Variable> variables() {
        return Collections.unmodifiableMap(variables);
    }

    /** The variable of this name. It throws {@code ARG} if there is none. */
    public Variable variable(String name) {
        Variable found = variables.getOrDefault(name, variables.get(Draft.normalized(name)));
        if (found == null) {
            throw invalid("the file has no variable " + name + ", but "
                    + variables.keySet().stream().limit(NAMES_SHOWN).toList()
                    + (variables.size() > NAMES_SHOWN ? " and more" : ""));
        }
        return found;
    }

    /**
     * Writes any number of parts of any variables in one collective transfer. Each rank gives its own, or none. One
     * rank's parts must not overlap. If any rank's arguments are wrong, all get {@code ARG} and nothing is written.
     */
    public Mono<Void> writeAll(Source... sources) {
        return writeAll(List.of(sources));
    }

    /** As {@link #writeAll(Source...)}. */
    public Mono<Void> writeAll(List<Source> sources) {
        return dataset.write(sources.stream().map(source -> source.slice).toList(), false);
    }

    /**
     * As {@link #writeAll(Source...)}, for a call that is meant to leave no fill values. It fails with {@code ARG}, and
     * writes nothing, if the ranks' parts leave a gap in a variable that they name, from its first named record to its last.
     */
    public Mono<Void> writeWhole(Source... sources) {
        return writeWhole(List.of(sources));
    }

    /** As {@link #writeWhole(Source...)}. */
    public Mono<Void> writeWhole(List<Source> sources) {
        return dataset.write(sources.stream().map(source -> source.slice).toList(), true);
    }

    /**
     * Reads parts as {@link #writeAll(Source...)} writes them. Those of different ranks may overlap. It fails with
     * {@code END_OF_FILE} for a record that the file does not have, or if the file ends before its data.
     */
    public Mono<Void> readAll(Target... targets) {
        return readAll(List.of(targets));
    }

    /** As {@link #readAll(Target...)}. */
    public Mono<Void> readAll(List<Target> targets) {
        return dataset.readTogether(targets.stream().map(target -> target.slice).toList());
    }

    /** As {@link #readAll(Target...)}, without the other ranks. After a write, call {@link #sync} first. */
    public Mono<Void> read(Target... targets) {
        return dataset.readAlone(
                List.of(targets).stream().map(target -> target.slice).toList());
    }

    /** Gives the fill value to what has not been written, shows all records that are begun, and makes the file durable. */
    public Mono<Void> sync() {
        return dataset.sync();
    }

    /**
     * The dimensions, variables and attributes of a new file. It is immutable: each method returns a schema with one more
     * definition. Define a name before using it. {@link NetCdf#create} checks the definitions, so that all ranks learn of a
     * mistake.
     */
    public static final class Schema {
        private final @Nullable Schema earlier;
        private final Consumer<Draft> definition;

        private Schema(@Nullable Schema earlier, Consumer<Draft> definition) {
            this.earlier = earlier;
            this.definition = definition;
        }

        /** Chooses the format. */
        public Schema format(Format format) {
            return new Schema(this, draft -> draft.format(format));
        }

        /** Adds a dimension, whose length is at least 1. */
        public Schema dimension(String name, long length) {
            return new Schema(this, draft -> draft.dimension(name, length));
        }

        /** Adds the record dimension, which grows as records are written. A file has at most one. */
        public Schema records(String name) {
            return new Schema(this, draft -> draft.records(name));
        }

        /** Adds a variable over these dimensions, the slowest first. Only the first may be the record dimension. */
        public Schema variable(String name, ElementType<?> type, String... dimensions) {
            List<String> names = List.of(dimensions);
            return new Schema(this, draft -> draft.variable(name, type, names));
        }

        /** Sets a variable's {@code _FillValue}, in the variable's own type. */
        public Schema fillValue(String variable, Number value) {
            return new Schema(this, draft -> {
                StoredType type = draft.typeOf(variable);
                draft.attribute(variable, Header.FILL_VALUE, new Attribute(type, type.stored(value)));
            });
        }

        /** Gives a variable a text attribute. */
        public Schema attribute(String variable, String name, String text) {
            return new Schema(this, draft -> draft.attribute(variable, name, Attribute.of(text)));
        }

        /** Gives a variable an attribute of one {@code Byte}, {@code Short}, {@code Integer}, {@code Long}, {@code Float} or {@code Double}. */
        public Schema attribute(String variable, String name, Number value) {
            return new Schema(this, draft -> draft.attribute(variable, name, Attribute.of(value)));
        }

        /** Gives a variable an attribute of any number of values, which are copied. */
        public <A> Schema attribute(String variable, String name, ElementType<A> type, A values) {
            Attribute copy = Attribute.of(type, values);
            return new Schema(this, draft -> draft.attribute(variable, name, copy));
        }

        /** As {@link #attribute(String, String, String)}, for the file as a whole. */
        public Schema globalAttribute(String name, String text) {
            return new Schema(this, draft -> draft.attribute(name, Attribute.of(text)));
        }

        /** As {@link #attribute(String, String, Number)}, for the file as a whole. */
        public Schema globalAttribute(String name, Number value) {
            return new Schema(this, draft -> draft.attribute(name, Attribute.of(value)));
        }

        /** As {@link #attribute(String, String, ElementType, Object)}, for the file as a whole. */
        public <A> Schema globalAttribute(String name, ElementType<A> type, A values) {
            Attribute copy = Attribute.of(type, values);
            return new Schema(this, draft -> draft.attribute(name, copy));
        }

        Draft draft() {
            Deque<Schema> steps = new ArrayDeque<>();
            for (Schema step = this; step != null; step = step.earlier) {
                steps.push(step);
            }
            Draft draft = new Draft();
            steps.forEach(step -> step.definition.accept(draft));
            return draft;
        }
    }
}
