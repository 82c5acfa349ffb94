/** The official SDK, configured before it is evaluated. Whatever imports this file is loaded on demand. */
import './no-eval';

export * from '@modelcontextprotocol/client';
