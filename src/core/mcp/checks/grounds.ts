import type { Grounds } from '../../model/checks/rule';

export const MCP_GROUNDS: Grounds = {
  message: `
    mcp-frame-not-message mcp-stdio-stray-output mcp-not-utf8 mcp-jsonrpc-version mcp-request-id
    mcp-notification-id mcp-response-outcome mcp-error-object mcp-batch mcp-batched-initialize mcp-params-shape
    mcp-result-shape mcp-tool-shape mcp-result-type mcp-error-code-reserved mcp-request-meta mcp-server-info
    mcp-client-info mcp-error-data mcp-accept-header mcp-get-accept-header mcp-message-event-name
    mcp-session-id-characters mcp-server-request mcp-stateless-session-id mcp-token-in-query
    mcp-input-required-method mcp-input-required-empty mcp-input-request-kind mcp-elicitation-form
    mcp-elicitation-url mcp-elicitation-secret mcp-cache-hints mcp-tool-name mcp-header-annotation
    mcp-task-payload mcp-task-timestamp mcp-schema-invalid mcp-resource-uri mcp-meta-key mcp-extension-id
    mcp-sampling-tool-results review-description-missing review-description-long review-hidden-characters
    review-provider-name review-provider-schema review-strict-schema`,
  call: `
    mcp-event-unterminated mcp-response-id mcp-request-id-reused mcp-capability-undeclared mcp-error-status
    mcp-request-meta-refusal mcp-reply-content-type mcp-accepted-status mcp-version-header
    mcp-version-header-ignored mcp-header-mismatch mcp-header-mismatch-accepted mcp-unknown-method-status
    mcp-unrelated-notification mcp-progress-not-rising mcp-logging-undeclared
    mcp-input-request-undeclared mcp-retry-id mcp-retry-state mcp-cache-scope-pages mcp-tool-name-unique
    mcp-structured-content mcp-task-first-status mcp-task-cancel-status mcp-task-result-meta
    mcp-task-unrequested mcp-task-failed-for-result mcp-task-required mcp-task-question-meta
    mcp-resource-contents-empty mcp-subscription-unrequested mcp-event-id-reused review-description-duplicate
    review-name-collision`,
};
