import { resolve } from 'node:path';

const FOLDER = process.env.WIRELENS_SPEC ?? resolve(import.meta.dirname, '../../../../shared/spec');

/** A file among the protocols' published schemas, which are kept outside the project and may be absent. */
export const published = (...path: string[]) => resolve(FOLDER, ...path);
