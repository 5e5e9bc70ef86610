// WebKit's driver reports no errors and runs no script before a page's own, so the page is given one that listens.

function listenForComplaints() {
  const complaints = [];
  window.complaints = complaints;
  addEventListener('error', ({ message }) => complaints.push(`Error: ${message}`));
  addEventListener('unhandledrejection', ({ reason }) => complaints.push(`Rejection: ${reason}`));
  addEventListener('securitypolicyviolation', ({ effectiveDirective }) =>
    complaints.push(`CSP: ${effectiveDirective}`),
  );
  for (const level of ['error', 'warn']) console[level] = (...words) => complaints.push(`Console: ${words.join(' ')}`);
}

/** WebKit's driver hangs on a frame that loads meanwhile, so the view says when it may be entered. */
function answerKnocks() {
  addEventListener('message', (event) => {
    if (event.data !== 'knock') return;
    event.stopImmediatePropagation();
    if (document.readyState === 'complete' && document.querySelector('main > *')) top.postMessage('drawn', '*');
  });
}

/** Runs in the host, and is true once the view has answered. */
export function knock() {
  window.onmessage = ({ data }) => {
    window.isViewDrawn ||= data === 'drawn';
  };
  const sandbox = document.querySelector('.frame')?.contentWindow;
  if (sandbox?.length) sandbox[0].postMessage('knock', '*');
  return window.isViewDrawn === true;
}

/** An `intercept` that puts the listeners at the start of the viewer's page, and then `script`. */
export function probing(script = '') {
  return (forward) => async (method, params, signal) => {
    const result = await forward(method, params, signal);
    if (method !== 'resources/read' || !params.uri.startsWith('ui://')) return result;
    const head = `<head><script>(${listenForComplaints})();(${answerKnocks})()</script><script>${script}</script>`;
    return {
      ...result,
      contents: result.contents.map((page) => ({ ...page, text: page.text.replace('<head>', () => head) })),
    };
  };
}
