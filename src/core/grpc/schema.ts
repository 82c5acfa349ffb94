/** Builds protobuf descriptors from a short notation, since A2A's SDKs export none. */
import { create, createFileRegistry, type DescFile, type FileRegistry } from '@bufbuild/protobuf';
import {
  DescriptorProtoSchema,
  FieldDescriptorProto_Label as Label,
  FieldDescriptorProto_Type as Type,
  FieldDescriptorProtoSchema,
  file_google_protobuf_any,
  file_google_protobuf_duration,
  file_google_protobuf_empty,
  file_google_protobuf_struct,
  file_google_protobuf_timestamp,
  FileDescriptorProtoSchema,
  MessageOptionsSchema,
  type DescriptorProto,
} from '@bufbuild/protobuf/wkt';

export interface Schema {
  /** Each enum's values, in the order of their numbers. */
  enums?: Record<string, string[]>;
  /**
   * Each message's fields, as `NUMBER jsonName TYPE`. The type is `string` unless it is given. After it, `[]` makes a
   * list, `{}` a map from strings, `?` a field whose default is sent too, and `|` a member of the message's one oneof.
   */
  messages: Record<string, string>;
}

const FIELD = /^(\d+) (\w+) ?(\w*)(\[\]|\{\}|\?|\||)$/;

const SCALARS: Record<string, Type> = {
  string: Type.STRING,
  bytes: Type.BYTES,
  bool: Type.BOOL,
  int32: Type.INT32,
};

const ONEOF = 'google.protobuf.OneofDescriptorProto';

const WELL_KNOWN: DescFile[] = [
  file_google_protobuf_any,
  file_google_protobuf_duration,
  file_google_protobuf_empty,
  file_google_protobuf_struct,
  file_google_protobuf_timestamp,
];

/** A registry of the package's types, and of the well-known ones. */
export function compile(packageName: string, { enums = {}, messages }: Schema): FileRegistry {
  function typeOf(name: string): { type: Type; typeName?: string } {
    if (name in SCALARS) return { type: SCALARS[name]! };
    const owner = name in enums || name in messages ? packageName : 'google.protobuf';
    return { type: name in enums ? Type.ENUM : Type.MESSAGE, typeName: `.${owner}.${name}` };
  }

  function messageOf([name, fields]: [string, string]): DescriptorProto {
    const message = create(DescriptorProtoSchema, { name });
    if (fields.includes('|')) message.oneofDecl.push({ $typeName: ONEOF, name: 'choice' });
    for (const written of fields ? fields.split(/,\s+/) : []) {
      const [, number, jsonName = '', type, mark] = FIELD.exec(written)!;
      const field = create(FieldDescriptorProtoSchema, {
        name: jsonName.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
        jsonName,
        number: Number(number),
        label: mark === '[]' || mark === '{}' ? Label.REPEATED : Label.OPTIONAL,
        ...typeOf(type || 'string'),
      });
      if (mark === '|') field.oneofIndex = 0;
      if (mark === '?') {
        field.proto3Optional = true;
        field.oneofIndex = message.oneofDecl.push({ $typeName: ONEOF, name: `_${field.name}` }) - 1;
      }
      if (mark === '{}') {
        const entry = messageOf([`Entry${number}`, `1 key, 2 value ${type}`]);
        entry.options = create(MessageOptionsSchema, { mapEntry: true });
        message.nestedType.push(entry);
        Object.assign(field, { type: Type.MESSAGE, typeName: `.${packageName}.${name}.${entry.name}` });
      }
      message.field.push(field);
    }
    message.field.sort((a, b) => a.number - b.number);
    return message;
  }

  const file = create(FileDescriptorProtoSchema, {
    name: packageName,
    package: packageName,
    syntax: 'proto3',
    dependency: WELL_KNOWN.map(({ proto }) => proto.name),
    enumType: Object.entries(enums).map(([name, values]) => ({
      name,
      value: values.map((value, number) => ({ name: value, number })),
    })),
    messageType: Object.entries(messages).map(messageOf),
  });
  return createFileRegistry(file, (name) => WELL_KNOWN.find(({ proto }) => proto.name === name));
}
