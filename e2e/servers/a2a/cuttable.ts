import type { ServerResponse } from 'node:http';
import type { Express } from 'express';

/** Returns a function that cuts the app's open responses, as a failing proxy would. Call it before adding routes. */
export function makeCuttable(app: Express): () => void {
  const open = new Set<ServerResponse>();
  app.use((_req, res, next) => {
    open.add(res);
    res.on('close', () => open.delete(res));
    next();
  });
  return () => open.forEach((res) => res.destroy());
}
