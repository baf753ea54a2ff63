package dev.wdproxy.plugin.hook;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Resolves at the start what the JVM would resolve on first use, so that a missing library, or a member that only
 * another Hive has, does not wait for a client's call to show. It reads the hook and the classes that it reaches within
 * its own domain, such as {@code com.example}. Libraries are left alone: they often name things that they can do without.
 */
final class LinkCheck extends ClassVisitor {
    /** Hive 2.3's hooks have methods for indexes, which wd never calls. */
    private static final Pattern INDEXES = Pattern.compile("filterIndex|hive/metastore/api/Index\\b");

    private static final Set<String> PROBES = Set.of(
            "java/lang/LinkageError",
            "java/lang/NoClassDefFoundError",
            "java/lang/NoSuchFieldError",
            "java/lang/NoSuchMethodError");

    private final List<Handle> references = new ArrayList<>();

    private LinkCheck() {
        super(Opcodes.ASM9);
    }

    static void run(Class<?> hook, HookClassLoader loader) {
        String domain = domainOf(hook);
        Set<Class<?>> seen = new HashSet<>(Set.of(hook));
        Deque<Class<?>> unread = new ArrayDeque<>(seen);
        while (!unread.isEmpty()) {
            Class<?> user = unread.remove();
            for (Handle reference : referencesOf(user)) {
                Class<?> owner = resolve(reference, user, loader);
                if (domainOf(owner).equals(domain) && !owner.getName().startsWith("org.apache.") && seen.add(owner)) {
                    unread.add(owner);
                }
            }
        }
    }

    private static String domainOf(Class<?> type) {
        return Splitter.on('.').splitToStream(type.getPackageName()).limit(2).collect(joining("."));
    }

    private static List<Handle> referencesOf(Class<?> type) {
        try (InputStream bytes = type.getResourceAsStream("/" + Type.getInternalName(type) + ".class")) {
            LinkCheck reader = new LinkCheck();
            new ClassReader(bytes).accept(reader, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
            return reader.references.stream()
                    .filter(reference -> !reference.getOwner().startsWith("java/")
                            && !reference.getOwner().startsWith("["))
                    .filter(reference -> !INDEXES.matcher(reference.toString()).find())
                    .distinct()
                    .toList();
        } catch (IOException | IllegalArgumentException e) {
            throw new UnusableHookException(type.getName() + " cannot be read", e);
        }
    }

    /** Returns the class that the reference is to. */
    private static Class<?> resolve(Handle reference, Class<?> user, HookClassLoader loader) {
        String ownerName = reference.getOwner().replace('/', '.');
        String use = user.getName() + " uses " + ownerName + "." + reference.getName();
        try {
            Class<?> owner = Class.forName(ownerName, false, user.getClassLoader());
            find(reference, owner, MethodHandles.privateLookupIn(user, MethodHandles.lookup()));
            return owner;
        } catch (ClassNotFoundException e) {
            throw new UnusableHookException(
                    use + ", and there is no such class in " + loader.path().describe());
        } catch (NoSuchMethodException | NoSuchFieldException e) {
            throw new UnusableHookException(
                    use + ", which the version in wd lacks; hooks get the helper classes of Hive 3.1");
        } catch (IllegalAccessException | TypeNotPresentException | LinkageError e) {
            throw new UnusableHookException(use + ", which cannot be linked", e);
        }
    }

    private static void find(Handle reference, Class<?> owner, MethodHandles.Lookup lookup)
            throws NoSuchMethodException, NoSuchFieldException {
        String name = reference.getName();
        boolean isField = reference.getTag() <= Opcodes.H_PUTSTATIC;
        MethodType type = MethodType.fromMethodDescriptorString(
                (isField ? "()" : "") + reference.getDesc(),
                lookup.lookupClass().getClassLoader());
        try {
            MethodHandle unused = switch (reference.getTag()) {
                case Opcodes.H_GETFIELD -> lookup.findGetter(owner, name, type.returnType());
                case Opcodes.H_GETSTATIC -> lookup.findStaticGetter(owner, name, type.returnType());
                case Opcodes.H_INVOKESTATIC -> lookup.findStatic(owner, name, type);
                case Opcodes.H_NEWINVOKESPECIAL -> lookup.findConstructor(owner, type);
                default -> lookup.findVirtual(owner, name, type);
            };
        } catch (IllegalAccessException e) {
            // Otherwise it exists, and a handle has fewer rights than bytecode, as to a protected constructor.
            if (e.getCause() instanceof LinkageError cause && !(cause instanceof IllegalAccessError)) {
                throw cause;
            }
        }
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String signature, String @Nullable [] exceptions) {
        return INDEXES.matcher(name + descriptor).find() ? null : new Instructions();
    }

    private final class Instructions extends MethodVisitor {
        private final List<Handle> found = new ArrayList<>();

        /** A method that catches a failure to link means to work without what it names. */
        private boolean isProbe;

        Instructions() {
            super(Opcodes.ASM9);
        }

        @Override
        public void visitTryCatchBlock(Label start, Label end, Label handler, @Nullable String type) {
            isProbe |= type != null && PROBES.contains(type);
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            boolean isStatic = opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC;
            found.add(new Handle(isStatic ? Opcodes.H_GETSTATIC : Opcodes.H_GETFIELD, owner, name, descriptor, false));
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            int instanceKind = name.equals("<init>") ? Opcodes.H_NEWINVOKESPECIAL : Opcodes.H_INVOKEVIRTUAL;
            int kind = opcode == Opcodes.INVOKESTATIC ? Opcodes.H_INVOKESTATIC : instanceKind;
            found.add(new Handle(kind, owner, name, descriptor, isInterface));
        }

        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            Stream.of(arguments)
                    .filter(Handle.class::isInstance)
                    .map(Handle.class::cast)
                    .forEach(found::add);
        }

        @Override
        public void visitEnd() {
            if (!isProbe) {
                references.addAll(found);
            }
        }
    }
}
