package io.phaseloop.api;

import static java.util.stream.Collectors.joining;
import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_ANNOTATION;
import static org.objectweb.asm.Opcodes.ACC_DEPRECATED;
import static org.objectweb.asm.Opcodes.ACC_ENUM;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PROTECTED;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_VARARGS;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.TypeReference;
import org.objectweb.asm.signature.SignatureReader;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeAnnotationNode;
import org.objectweb.asm.util.TraceSignatureVisitor;

/** Writes a type or a member as one line. The name comes first, so that sorting keeps a type's members together. */
final class Declarations {
    private Declarations() {}

    static String of(ClassNode type, int access) {
        String plain = Stream.concat(Stream.of(type.superName), type.interfaces.stream())
                .collect(joining(";L", "L", ";"));
        String supertypes =
                read(Objects.requireNonNullElse(type.signature, plain), access).getDeclaration();
        String sealed = type.permittedSubclasses == null || (access & ACC_ENUM) != 0 ? "" : "sealed";
        return line(
                type,
                " " + kind(access) + supertypes,
                Stream.concat(modifiers(access), Stream.of(sealed)),
                nullable(type.visibleTypeAnnotations));
    }

    static String of(ClassNode owner, FieldNode field) {
        String signature = "()" + Objects.requireNonNullElse(field.signature, field.desc);
        return line(
                owner,
                "#" + field.name + ": " + returnType(read(signature, 0))
                        + (field.value == null ? "" : " = " + field.value),
                modifiers(field.access),
                Stream.concat(nullable(field.visibleTypeAnnotations), nullable(field.invisibleAnnotations, "value")));
    }

    static String of(ClassNode owner, MethodNode method) {
        TraceSignatureVisitor signature = read(Objects.requireNonNullElse(method.signature, method.desc), 0);
        String parameters = signature.getDeclaration();
        if ((method.access & ACC_VARARGS) != 0) {
            parameters = parameters.replaceFirst("\\[]\\)$", "...)");
        }
        String thrown = Objects.requireNonNullElse(signature.getExceptions(), String.join(", ", method.exceptions));
        Stream<String> nullable =
                Stream.concat(nullable(method.visibleTypeAnnotations), nullable(method.invisibleAnnotations, "result"));
        List<AnnotationNode>[] ofParameters = method.invisibleParameterAnnotations;
        for (int i = 0; ofParameters != null && i < ofParameters.length; i++) {
            nullable = Stream.concat(nullable, nullable(ofParameters[i], "parameter " + i));
        }
        return line(
                owner,
                "#" + method.name + parameters + ": " + returnType(signature)
                        + (thrown.isEmpty() ? "" : " throws " + thrown),
                Stream.concat(modifiers(method.access), Stream.of(method.annotationDefault == null ? "" : "optional")),
                nullable);
    }

    /** ASM leaves a list null where it would be empty. */
    static <T> Stream<T> all(@Nullable List<T> list) {
        return list == null ? Stream.empty() : list.stream();
    }

    private static String line(ClassNode owner, String declaration, Stream<String> modifiers, Stream<String> nullable) {
        String notes = Stream.concat(modifiers, nullable.sorted().map(place -> "nullable " + place))
                .filter(note -> !note.isEmpty())
                .collect(joining(", "));
        String text = declaration.replace('/', '.').replaceAll("\\bjava\\.lang\\.(?=[A-Z])", "");
        return owner.name.replace('/', '.') + text + (notes.isEmpty() ? "" : " [" + notes + "]");
    }

    private static String kind(int access) {
        if ((access & ACC_INTERFACE) != 0) {
            return (access & ACC_ANNOTATION) != 0 ? "@interface" : "interface";
        }
        return (access & ACC_ENUM) != 0 ? "enum" : "class";
    }

    private static Stream<String> modifiers(int access) {
        return Stream.of(
                (access & ACC_PROTECTED) != 0 ? "protected" : "",
                (access & (ACC_STATIC | ACC_INTERFACE)) == ACC_STATIC ? "static" : "",
                (access & (ACC_ABSTRACT | ACC_INTERFACE)) == ACC_ABSTRACT ? "abstract" : "",
                (access & ACC_FINAL) != 0 ? "final" : "",
                (access & ACC_DEPRECATED) != 0 ? "deprecated" : "");
    }

    /** JSpecify annotates types. A path such as {@code 0;} leads to a type argument. */
    private static Stream<String> nullable(@Nullable List<TypeAnnotationNode> annotations) {
        return all(annotations)
                .filter(Declarations::isNullable)
                .map(found -> place(new TypeReference(found.typeRef))
                        + (found.typePath == null ? "" : " at " + found.typePath));
    }

    /** Kotlin annotates declarations. */
    private static Stream<String> nullable(@Nullable List<AnnotationNode> annotations, String place) {
        return all(annotations).filter(Declarations::isNullable).map(found -> place);
    }

    private static boolean isNullable(AnnotationNode annotation) {
        return annotation.desc.endsWith("/Nullable;");
    }

    private static String place(TypeReference reference) {
        return switch (reference.getSort()) {
            case TypeReference.FIELD -> "value";
            case TypeReference.METHOD_RETURN -> "result";
            case TypeReference.METHOD_FORMAL_PARAMETER -> "parameter " + reference.getFormalParameterIndex();
            case TypeReference.CLASS_EXTENDS -> "supertype";
            default -> "type parameter " + reference.getTypeParameterIndex();
        };
    }

    /** ASM writes nothing for Object. */
    private static String returnType(TraceSignatureVisitor signature) {
        String type = signature.getReturnType();
        return type.isEmpty() || type.startsWith("[") ? "Object" + type : type;
    }

    private static TraceSignatureVisitor read(String signature, int access) {
        TraceSignatureVisitor visitor = new TraceSignatureVisitor(access);
        new SignatureReader(signature).accept(visitor);
        return visitor;
    }
}
