from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("foldstudio", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    # Sorting raises CycleError, which names the circle.
    assert "foldstudio.ui.menus" in list(TopologicalSorter(imports).static_order())
