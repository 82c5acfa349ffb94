#!/usr/bin/env node
/** The command's executable. It is CommonJS once it is built, which Node starts sooner than a module. */
import { ChunkLoader } from './chunk-loader';

const loader = new ChunkLoader(__dirname, require);
process.on('exit', () => loader.saveCaches());
void (loader.load('./main.js') as typeof import('../main')).main();
