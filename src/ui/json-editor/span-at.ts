import { findNodeAtLocation, type Node } from 'jsonc-parser';
import type { Path } from '../../core/json/path';

const isContainer = ({ type }: Node): boolean => type === 'object' || type === 'array';

/**
 * The text to underline for a path: a member with its key, only the opening bracket of a container, and the parent's
 * bracket for a missing member.
 */
export function spanAt(root: Node, path: Path): [start: number, end: number] {
  const node = findNodeAtLocation(root, path);
  if (!node) return spanAt(root, path.slice(0, -1));
  const start = node.parent?.type === 'property' ? node.parent.offset : node.offset;
  return [start, node.offset + (isContainer(node) ? 1 : node.length)];
}
