// The theme and language default to Airflow's, which it stores in localStorage.
// This script blocks rendering, so that the page is never painted in the wrong theme.

const html = document.documentElement;

function applyTheme() {
  html.dataset.theme = localStorage.theme ?? "system";
}

function applyLanguage() {
  const preference = localStorage.microclustLanguage ?? localStorage.i18nextLng;
  const language = preference?.startsWith("zh") ? "zh" : "en";
  if (!preference || html.lang.startsWith(language)) return;
  const cookie = `microclust_language=${language}`;
  if (document.cookie.includes(cookie)) return;
  document.cookie = `${cookie}; path=${html.dataset.root}; max-age=31536000; samesite=lax`;
  // If the browser rejected the cookie, reloading would loop.
  if (document.cookie.includes(cookie)) location.reload();
}

function toggleTheme() {
  const isDark =
    localStorage.theme === "dark" ||
    (localStorage.theme !== "light" && matchMedia("(prefers-color-scheme: dark)").matches);
  localStorage.theme = isDark ? "light" : "dark";
  applyTheme();
}

html.classList.toggle("in-iframe", window !== window.top);
applyTheme();
applyLanguage();

addEventListener("storage", ({ key }) => {
  if (key === "theme") applyTheme();
  if (key === "i18nextLng") {
    localStorage.removeItem("microclustLanguage");
    applyLanguage();
  }
});

addEventListener("click", ({ target }) => {
  const { language, action } = target.closest("button")?.dataset ?? {};
  if (language) {
    localStorage.microclustLanguage = language;
    applyLanguage();
  } else if (action === "theme") {
    toggleTheme();
  }
});
