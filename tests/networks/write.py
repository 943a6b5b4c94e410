"""Writes one small weighted graph in each format of networkx and Graphviz that Hustings reads.

Run it in this folder, with networkx 3.4 or later, pandas and Graphviz installed.
"""

import json
import subprocess
from pathlib import Path

import networkx as nx

graph = nx.Graph()
graph.add_nodes_from([41, 17, 66, 23, 5])
graph.add_weighted_edges_from([(41, 17, 7), (17, 66, 3), (17, 23, 9), (66, 23, 4), (23, 5, 12)])

nx.write_edgelist(graph, "networkx.edgelist")
nx.write_weighted_edgelist(graph, "weighted.edgelist")
nx.write_adjlist(graph, "unweighted.adjlist")
nx.write_multiline_adjlist(graph, "multiline.adjlist")
nx.write_gml(graph, "networkx.gml")
nx.write_graphml(graph, "networkx.graphml")
nx.write_gexf(graph, "networkx.gexf")
nx.to_pandas_edgelist(graph).to_csv("edges.csv")
nx.to_pandas_adjacency(graph).to_csv("matrix.csv")

texts = {
    "node-link.json": json.dumps(nx.node_link_data(graph, edges="edges")),
    "adjacency.json": json.dumps(nx.adjacency_data(graph)),
    "cytoscape.json": json.dumps(nx.cytoscape_data(graph)),
    "node-link.txt": repr(nx.node_link_data(graph, edges="links")),
    "adj.txt": repr(graph.adj),
    "edges.txt": repr(graph.edges(data=True)),
    "unweighted-lists.txt": repr(nx.to_dict_of_lists(graph)),
}
for name, text in texts.items():
    Path(name).write_text(text + "\n")

links = "; ".join(f"{a} -- {b} [weight={w}]" for a, b, w in graph.edges(data="weight"))
for name, command in {
    "laid-out.gv": ["dot", "-Tdot"],
    "from-gml.gv": ["gml2gv", "networkx.gml"],
    "graphviz.gml": ["gv2gml", "laid-out.gv"],
}.items():
    Path(name).write_bytes(subprocess.check_output(command, input=f"graph {{{links}}}".encode()))

# networkx starts these files with the command line and the time.
for path in Path().glob("*.adjlist"):
    path.write_text("#write.py\n" + path.read_text().split("\n", 2)[2])
