// Streamlit follows the browser's history, so a link needs no reload: push its address and say so.
function go(address) {
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
  document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
}

function follow(event) {
  const link = event.target.closest?.("a.inside, a.outside");
  if (link?.matches(".outside")) {
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  } else if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    go(link.href);
  }
}

export default function ({ data }) {
  document.documentElement.lang = data.language;
  document.cookie = `ricekg_language=${data.language}; path=/; max-age=31536000; samesite=strict`;
  if (!window.ricekgGo) document.addEventListener("click", follow);
  window.ricekgGo = go;
}
