import type { Request } from 'express';

export const MEMBER_TOKEN = 'test-token';

export const WEBHOOK_REFUSAL = 'Webhooks must be on 127.0.0.1.';

interface Caller {
  isAuthenticated: boolean;
  userName: string;
}

/** One name for everyone, so that adding the token does not hide earlier tasks. */
export function caller(isAuthenticated: boolean): Caller {
  return { isAuthenticated, userName: '' };
}

export async function userBuilder(req: Request): Promise<Caller> {
  return caller(req.get('authorization') === `Bearer ${MEMBER_TOKEN}`);
}

export async function namedUser(req: Request): Promise<Caller> {
  return { isAuthenticated: true, userName: req.get('authorization') ?? '' };
}

export function isLoopbackWebhook(url: string): boolean {
  return /^http:\/\/127\.0\.0\.1:\d+\//.test(url);
}
