package io.phaseloop.api;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kotlin.Metadata;
import kotlin.metadata.Attributes;
import kotlin.metadata.KmClass;
import kotlin.metadata.KmDeclarationContainer;
import kotlin.metadata.KmProperty;
import kotlin.metadata.KmPropertyAccessorAttributes;
import kotlin.metadata.Visibility;
import kotlin.metadata.jvm.JvmExtensionsKt;
import kotlin.metadata.jvm.JvmMemberSignature;
import kotlin.metadata.jvm.JvmMetadataUtil;
import kotlin.metadata.jvm.KotlinClassMetadata;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** What Kotlin hides of a class: {@code internal} is public in a class file. Of a Java class it hides nothing. */
final class KotlinVisibility {
    private final Set<String> hidden = new HashSet<>();
    private final Set<String> shown = new HashSet<>();
    private final Set<String> shownNames = new HashSet<>();
    private boolean showsType = true;

    KotlinVisibility(ClassNode type) {
        Declarations.all(type.visibleAnnotations)
                .filter(annotation -> annotation.desc.equals("Lkotlin/Metadata;"))
                .forEach(annotation -> read(KotlinClassMetadata.readLenient(metadata(annotation))));
    }

    boolean showsType() {
        return showsType;
    }

    boolean shows(String signature) {
        return !hidden.contains(signature);
    }

    /** Whether users' code calls the method even if it is synthetic, as the form for default arguments is. */
    boolean callsDirectly(MethodNode method) {
        return shown.contains(method.name + method.desc)
                || (method.name.endsWith("$default") && shownNames.contains(method.name.replace("$default", "")));
    }

    private void read(KotlinClassMetadata metadata) {
        if (metadata instanceof KotlinClassMetadata.Class ofClass) {
            KmClass type = ofClass.getKmClass();
            showsType = isOpen(Attributes.getVisibility(type));
            type.getConstructors().forEach(c -> note(JvmExtensionsKt.getSignature(c), Attributes.getVisibility(c)));
            readMembers(type);
        } else if (metadata instanceof KotlinClassMetadata.FileFacade file) {
            readMembers(file.getKmPackage());
            showsType = !shown.isEmpty();
        }
    }

    private void readMembers(KmDeclarationContainer owner) {
        owner.getFunctions().forEach(f -> note(JvmExtensionsKt.getSignature(f), Attributes.getVisibility(f)));
        for (KmProperty property : owner.getProperties()) {
            note(JvmExtensionsKt.getFieldSignature(property), Attributes.getVisibility(property));
            note(JvmExtensionsKt.getGetterSignature(property), Attributes.getVisibility(property));
            KmPropertyAccessorAttributes setter = property.getSetter();
            if (setter != null) {
                note(JvmExtensionsKt.getSetterSignature(property), Attributes.getVisibility(setter));
            }
        }
    }

    private void note(@Nullable JvmMemberSignature member, Visibility visibility) {
        if (member != null && isOpen(visibility)) {
            shown.add(member.toString());
            shownNames.add(member.getName());
        } else if (member != null) {
            hidden.add(member.toString());
        }
    }

    private static boolean isOpen(Visibility visibility) {
        return visibility == Visibility.PUBLIC || visibility == Visibility.PROTECTED;
    }

    private static Metadata metadata(AnnotationNode annotation) {
        Map<Object, Object> fields = new HashMap<>();
        for (int i = 0; i < annotation.values.size(); i += 2) {
            fields.put(annotation.values.get(i), annotation.values.get(i + 1));
        }
        return JvmMetadataUtil.Metadata(
                (Integer) fields.get("k"),
                list(fields, "mv").stream().mapToInt(Integer.class::cast).toArray(),
                list(fields, "d1").toArray(String[]::new),
                list(fields, "d2").toArray(String[]::new),
                null,
                null,
                (Integer) fields.get("xi"));
    }

    private static List<?> list(Map<Object, Object> fields, String name) {
        return (List<?>) fields.getOrDefault(name, List.of());
    }
}
