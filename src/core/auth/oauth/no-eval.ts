import { config } from 'zod';

// The SDK's schemas otherwise probe for `new Function`, and a content security policy reports even the caught attempt.
config({ jitless: true });
