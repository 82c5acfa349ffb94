/** Resolves `$ref`, `allOf`, `anyOf` and `oneOf`, so that two schemas can be compared however each is put together. */
import canonicalize from 'canonicalize';
import { Json } from '../../json/json';
import { isObject } from '../../json/values';
import { keysOf } from '../pointer';

/** `number` is one with a fraction, so the JSON Schema type of that name is two kinds. */
const KINDS = ['object', 'array', 'string', 'integer', 'number', 'boolean', 'null'] as const;

export type Kind = (typeof KINDS)[number];

const MAX_ALTERNATIVES = 5000;
const MAX_STEPS = 10_000;

export class TooComplex extends Error {}

export function kindOf({ value }: Json): Kind {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  return Number.isInteger(value) ? 'integer' : (typeof value as Kind);
}

/** Equal for equal values. A number keeps its digits, unless they are only another way to write a safe integer. */
export const identityOf = ({ value, text }: Json): string =>
  typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER ? text : canonicalize(value)!;

function allowsKind(layer: Json, kind: Kind): boolean {
  const type = layer.get('type');
  const types = type.string === undefined ? type.strings : [type.string];
  if (types.length === 0 || (kind === 'null' && layer.get('nullable').value === true)) return true;
  return types.includes(kind) || (kind === 'integer' && types.includes('number'));
}

/** One way to satisfy a schema. A value must meet the own keywords of every layer. */
export class Alternative {
  /** If it lists the values that it takes, those by their identity. */
  readonly values: Map<string, Json> | undefined;
  readonly kinds: Kind[];

  constructor(readonly layers: Json[]) {
    const kinds = KINDS.filter((kind) => layers.every((layer) => allowsKind(layer, kind)));
    const lists = [...this.all('enum').map(({ items }) => items), ...this.all('const').map((one) => [one])];
    for (const list of lists) {
      const entries = list.map((value) => [identityOf(value), value] as const);
      this.values = new Map(
        entries.filter(([id, value]) => kinds.includes(kindOf(value)) && (this.values?.has(id) ?? true)),
      );
    }
    const listed = this.values && new Set([...this.values.values()].map(kindOf));
    this.kinds = kinds.filter((kind) => listed?.has(kind) ?? true);
  }

  /** A keyword's value in each layer that has it. */
  all(keyword: string): Json[] {
    return this.layers.map((layer) => layer.get(keyword)).filter(({ value }) => value !== undefined);
  }

  get required(): Set<string> {
    return new Set(this.all('required').flatMap(({ strings }) => strings));
  }

  get properties(): Map<string, Json[]> {
    const properties = new Map<string, Json[]>();
    for (const declared of this.all('properties'))
      for (const key of declared.keys)
        properties.set(key, [...(properties.get(key) ?? []), declared.get(key)]);
    return properties;
  }
}

/** What a reference within the same document points at. */
export function referenced(root: Json, schema: Json): Json | undefined {
  const reference = schema.get('$ref').string;
  if (reference === undefined || !/^#(\/|$)/.test(reference)) return undefined;
  let target = root;
  for (const key of keysOf(reference)) target = target.at(Array.isArray(target.value) ? Number(key) : key);
  return target.exists ? target : undefined;
}

/** The ways to satisfy all of these schemas at once. */
export function alternativesOf(root: Json, schemas: Json[]): Alternative[] {
  let steps = 0;
  function both(ways: Json[][], others: Json[][]): Json[][] {
    if (ways.length * others.length > MAX_ALTERNATIVES) throw new TooComplex();
    return ways.flatMap((layers) => others.map((more) => [...layers, ...more]));
  }
  const allOf = (parts: Json[], above: unknown[]): Json[][] =>
    parts.reduce<Json[][]>((ways, part) => both(ways, waysOf(part, above)), [[]]);
  function waysOf(schema: Json, above: unknown[]): Json[][] {
    if (++steps > MAX_STEPS) throw new TooComplex();
    // Zod 3 writes `false` as `{"not":{}}`.
    const negated = schema.get('not');
    if (schema.value === false || (isObject(negated.value) && negated.keys.length === 0)) return [];
    if (!isObject(schema.value) || above.includes(schema.value)) return [[]];
    const inside = [...above, schema.value];
    const target = referenced(root, schema);
    let ways = both([[schema]], allOf([...(target ? [target] : []), ...schema.get('allOf').items], inside));
    for (const { items } of [schema.get('anyOf'), schema.get('oneOf')])
      if (items.length > 0)
        ways = both(
          ways,
          items.flatMap((item) => waysOf(item, inside)),
        );
    return ways;
  }
  return allOf(schemas, []).map((layers) => new Alternative(layers));
}

/** All the values that these schemas take together. None, unless they list them. */
function listedValues(root: Json, schemas: Json[]): Json[] {
  const ways = alternativesOf(root, schemas);
  const isListed = ways.every(({ values }) => values);
  return isListed ? [...new Map(ways.flatMap(({ values }) => [...values!])).values()] : [];
}

/** The members that have one fixed value, by which the objects of a union are told apart. */
export const tagsOf = (way: Alternative, root: Json): Map<string, Json> =>
  new Map(
    [...way.properties].flatMap(([key, schemas]) => {
      const [only, ...others] = listedValues(root, schemas);
      return only && others.length === 0 ? [[key, only]] : [];
    }),
  );

/** An object's schema once for each value that one of its members lists. */
export const splitBy = (way: Alternative, key: string, root: Json): Alternative[] =>
  listedValues(root, way.properties.get(key) ?? []).map(({ text }) => {
    const tag = Json.parse(`{"properties":{${JSON.stringify(key)}:{"const":${text}}}}`);
    return new Alternative([...way.layers, tag]);
  });
