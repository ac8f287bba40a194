format: jb-book
root: chapters/welcome
parts:
  - caption: I. Uniform stability
    numbered: 1
    chapters:
      - file: chapters/uniform/01-stability
      - file: chapters/uniform/02-generalization
      - file: chapters/uniform/03-kernels
      - file: chapters/uniform/04-regularization
      - file: chapters/uniform/05-svm
      - file: chapters/uniform/06-deletion
  - caption: II. Stability on average
    numbered: 1
    chapters:
      - file: chapters/average/07-replace-one
      - file: chapters/average/08-strong-convexity
      - file: chapters/average/09-l2-stability
  - caption: III. Beyond the lectures
    numbered: 1
    chapters:
      - file: chapters/beyond/10-sharper-bounds
      - file: chapters/beyond/11-sgd
      - file: chapters/beyond/12-bagging
      - file: chapters/beyond/13-privacy
      - file: chapters/beyond/14-your-model
      - file: chapters/beyond/15-which-rows
      - file: chapters/beyond/16-learnability
      - file: chapters/beyond/17-by-computer
  - caption: Appendices
    chapters:
      - file: chapters/appendices/lectures
      - file: chapters/appendices/practice
      - file: chapters/appendices/teaching
      - file: chapters/appendices/map
      - file: chapters/appendices/notation
      - file: chapters/appendices/corrections
      - file: chapters/appendices/checks
      - file: chapters/appendices/solvers
      - file: chapters/appendices/api
      - file: chapters/appendices/glossary
      - file: chapters/appendices/bibliography
