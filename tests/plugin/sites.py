"""Small sites of other people's."""

from bs4 import BeautifulSoup

from tests.helpers import write

GOOD = "dtype: float\nshape: 32x32\n"
I18N = "{i18n: {docs_structure: %s, languages: [{locale: en, name: en, default: true}, {locale: zh, name: zh}]}}"
HOME = "# Home\n\nIt takes [[sw a wavefronts]].\n"
HOME_PAGES = {None: ["index.md"], "folder": ["en/index.md", "zh/index.md"], "suffix": ["index.md", "index.zh.md"]}
KERNEL = {
    "k.yaml": "kernel: k.cu\nblock: 32\n",
    "k.cu": "__global__ void k() {\n  __shared__ int s[32][32];\n  s[threadIdx.x][0] = 0;\n}\n",
    "k.md": "My kernel takes [[sw . wavefronts line=3]].\n\n[[sw . section:listing]]\n",
}


def own_site(folder, theme="mkdocs", i18n=None, extra="", *, playground=False, search=False, **files):
    """Writes a site with the example `a` and these files beside it. The playground and search slow a build."""
    plugins = ["search"] if search else []
    plugins.append("swizzle" if playground else "{swizzle: {playground: false}}")
    if i18n:
        plugins.append(I18N % i18n)
    config = f"site_name: Mine\ntheme: {theme}\nplugins: [{', '.join(plugins)}]\n{extra}"
    homes = {f"docs/{name}": HOME for name in HOME_PAGES[i18n]}
    examples = {f"docs/examples/{name}": text for name, text in ({"a.yaml": GOOD} | files).items()}
    return write(folder, {"mkdocs.yml": config, **homes, **examples})


def languages(i18n):
    """The folder of each language in a built site."""
    return ["", "zh/"] if i18n else [""]


def page(folder, name):
    return BeautifulSoup((folder / "site" / name / "index.html").read_text("utf-8"), "html.parser")
