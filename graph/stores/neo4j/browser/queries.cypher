// Which results cite ConvAI2?
// A result cites what its reporting paper, or its method's origin paper, cites.
MATCH path = (result:Result)-[:USES]->{0,1}()-[:REPORTED_IN|INTRODUCED_IN]->(:Paper)
    -[:CITES]->(:Paper {id: 'arxiv:1902.00098'})
RETURN result.name AS name, result.id AS id, collect(path) AS paths, min(result.rank) AS rank
ORDER BY rank LIMIT 100;

// Which origin papers feed this leaderboard?
MATCH (board:Benchmark) WHERE board.name CONTAINS 'Cornell Movie'
MATCH path = (board)<-[:ON]-(result)-[:USES]->{0,1}()-[:INTRODUCED_IN]->(paper)
RETURN paper.id AS paper, min(result.rank) AS best_rank, collect(path) AS paths
ORDER BY best_rank LIMIT 100;

// How does RankGAN's paper lead to SeqGAN's?
// Always ask for SHORTEST paths, or bound the length: real graphs have millions of others.
MATCH (start:Paper {id: 'arxiv:1705.11001'}), (goal:Paper {id: 'arxiv:1609.05473'})
MATCH path = SHORTEST 3 (start)-[:CITES]->{1,6}(goal)
RETURN length(path) AS hops, path;

// How does a leaderboard lead to ConvAI2?
MATCH (board:Benchmark) WHERE board.name CONTAINS '4 dialogue datasets'
MATCH lead = (board)<-[:ON]-()-[:USES]->{0,1}()-[:REPORTED_IN|INTRODUCED_IN]->(paper)
MATCH citations = ANY SHORTEST (paper)-[:CITES]->{1,4}(:Paper {id: 'arxiv:1902.00098'})
RETURN paper.id AS paper, lead, citations LIMIT 50;

// Who leads a leaderboard?
// Ranks already follow the metric's direction.
MATCH (board:Benchmark) WHERE board.name CONTAINS 'Synthetic data v1'
MATCH path = (board)<-[:ON]-(result)-[score:SCORED]->(:Metric {name: board.metric})
RETURN result.name AS name, score.rank AS rank, result.config AS config, path
ORDER BY rank LIMIT 25;

// Who cites ConvAI2, and who says so?
MATCH path = (citer:Paper)-[citation:CITES]->(:Paper {id: 'arxiv:1902.00098'})
RETURN citer.id AS id, citation.sources AS sources, path
ORDER BY citer.citers DESC, id LIMIT 50;

// Who builds on a paper?
// Purposes are known where the citing paper's text is loaded. Add {id: '…'} to the cited paper.
MATCH path = (citer:Paper)-[citation:CITES]->(cited:Paper)
WHERE 'uses' IN citation.purposes
RETURN cited.name AS work, citer.name AS citer, citation.purpose_reason AS reason, path
ORDER BY cited.citers DESC, citer LIMIT 50;

// Who beats a baseline that they compare with?
MATCH citation = (paper:Paper)-[why:CITES]->(baseline:Paper) WHERE 'compares' IN why.purposes
MATCH (paper)<-[:REPORTED_IN]-(ours)-[:ON]->(board)
MATCH (board)<-[:ON]-(theirs)-[:USES]->{0,1}()-[:INTRODUCED_IN]->(baseline)
WITH paper, baseline, board, citation, min(ours.rank) AS rank, min(theirs.rank) AS baseline_rank
WHERE rank < baseline_rank
RETURN paper.name AS paper, baseline.name AS baseline, board.name AS board, rank, baseline_rank,
    citation
ORDER BY rank, paper, baseline LIMIT 50;

// Which links are guesses, and why?
MATCH path = (method:Method)-[guess:INTRODUCED_IN|BUILDS_ON {inferred: true}]->()
RETURN method.name AS method, guess.reason AS reason, path
ORDER BY method LIMIT 50;

// Which methods were reported by a paper other than their own?
MATCH path = (reporter)<-[:REPORTED_IN]-()-[:USES]->(method)-[:INTRODUCED_IN]->(origin)
WHERE reporter <> origin
RETURN method.name AS method, head(collect(path)) AS path
ORDER BY method LIMIT 50;

// Which papers cite a rival on the same leaderboard?
MATCH (paper:Paper)-[:CITES]->(rival:Paper)
MATCH ours = (paper)<-[:REPORTED_IN]-()-[:ON]->(board)
MATCH theirs = (board)<-[:ON]-()-[:USES]->{0,1}()-[:REPORTED_IN|INTRODUCED_IN]->(rival)
WITH paper, rival, ours, theirs LIMIT 200
MATCH citation = (paper)-[:CITES]->(rival)
RETURN paper.id AS paper, rival.id AS rival, citation, head(collect([ours, theirs])) AS paths;

// Where is the code for a leaderboard's methods?
MATCH (board:Benchmark) WHERE board.name CONTAINS 'Cornell Movie'
MATCH path = (board)<-[:ON]-(result)-[:USES]->()-[:IMPLEMENTED_BY]->(repository)
RETURN repository.name AS repository, path
ORDER BY result.rank LIMIT 50;

// Which reporting papers have no complete reference list?
// Their results may cite more than the graph knows. `citewalk fetch` fills the gap.
MATCH path = (:Result)-[:REPORTED_IN]->(paper:Paper)
WHERE paper.reference_list <> 'complete'
RETURN paper.id AS paper, count(path) AS results, collect(path)[..5] AS paths
ORDER BY results DESC, paper LIMIT 20;

// Which papers have these words in their title?
// The index holds words in lower case and without accents. A plus makes a word required.
CALL db.index.fulltext.queryNodes('citewalk_search', '+words:hallucination +words:survey')
YIELD node WHERE node:Paper
MATCH path = (node)-[:CITES]->{0,1}()
RETURN node.id AS paper, collect(path)[..10] AS paths LIMIT 20;

// Whose papers do the most results cite?
// An Author is one ORCID, service id or spelling. `citewalk author` groups them into people.
MATCH (result:Result)-[:USES]->{0,1}()-[:REPORTED_IN|INTRODUCED_IN]->(:Paper)-[:CITES]->(paper)
MATCH path = (paper)-[:WRITTEN_BY]->(author:Author)
RETURN author.name AS author, count(DISTINCT result) AS results, collect(DISTINCT path)[..5] AS paths
ORDER BY results DESC, author LIMIT 20;
