import * as react from 'react/jsx-dev-runtime';
import { withInertText } from './with-inert-text';

export const { Fragment } = react;
export const jsxDEV = withInertText(react.jsxDEV);
